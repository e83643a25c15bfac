// Images and samplers, as their descriptors give them (AMD's "RDNA 2" Instruction Set Architecture,
// "Image Resource" and "Image Sampler"). Texels are packed level after level, not tiled.
#pragma once

#include <array>
#include <optional>

#include "tools/emulator/formats.h"
#include "tools/emulator/wave.h"

namespace glsl_link::emulator {

using Point = std::array<double, 3>;
using Texel = std::array<int64_t, 3>;  // An array's layer comes after its axes.

struct CubeFace {
  uint32_t face = 0;
  double s = 0, t = 0;
  double major = 0;
};
CubeFace FaceOf(const Point& direction);

enum ImageType : uint8_t {
  kImage1D = 8,
  kImage2D,
  kImage3D,
  kImageCube,
  kImage1DArray,
  kImage2DArray,
  kImage2DMultisampled,
  kImage2DMultisampledArray,
};

struct Sampler {
  explicit Sampler(const Channels& words);

  bool repeats;
  bool filters_texels;
  bool filters_levels;
  uint32_t comparison;  // The outcomes that pass: 1 less, 2 equal, 4 greater.
};

// Where, and how, one lane samples.
struct Lookup {
  Point point{};  // On a cube, from 0 to 1 on its face.
  int64_t layer = 0;
  Texel offset{};
  std::optional<double> reference;
};

class Texture {
 public:
  Texture(Memory& memory, const std::array<uint32_t, 8>& words);

  uint32_t type() const { return type_; }
  uint32_t axes() const {
    return type_ == kImage3D ? 3 : type_ == kImage1D || type_ == kImage1DArray ? 1 : 2;
  }
  uint32_t levels() const { return levels_; }
  const Format& format() const { return format_; }
  Texel SizeOf(uint32_t level) const;

  // Empty outside the image.
  std::span<uint8_t> BytesOf(const Texel& texel, uint32_t level) const;
  Channels Fetch(const Texel& texel, uint32_t level) const {
    return format_.Unpack(BytesOf(texel, level), swizzle_);
  }
  Channels Sample(const Sampler& sampler, const Lookup& lookup, double lod) const;
  Channels Gather(const Sampler& sampler, const Lookup& lookup, uint32_t channel) const;

 private:
  Channels Tap(const Sampler& sampler, const Lookup& lookup, Texel texel, uint32_t level) const;
  Channels TapCube(const Sampler& sampler, const Lookup& lookup, const Texel& texel,
                   uint32_t level) const;
  Channels SampleLevel(const Sampler& sampler, const Lookup& lookup, uint32_t level) const;

  Memory& memory_;
  uint64_t base_;
  uint32_t type_;
  const Format& format_;
  uint32_t swizzle_;
  uint32_t levels_;
  Texel size_;
};

}  // namespace glsl_link::emulator
