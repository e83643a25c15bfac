#include "tools/emulator/texture.h"

#include <algorithm>
#include <cmath>

namespace glsl_link::emulator {
namespace {

Point DirectionOf(int64_t face, double s, double t) {
  const Point directions[] = {{1, -t, -s}, {-1, -t, s}, {s, 1, t},
                              {s, -1, -t}, {s, -t, 1},  {-s, -t, -1}};
  return directions[face];
}

int64_t Floor(double value) {
  return std::isnan(value) ? 0 : static_cast<int64_t>(std::floor(std::clamp(value, -1e15, 1e15)));
}

Channels Mixed(const Channels& a, const Channels& b, double share) {
  Channels mixed;
  for (size_t index = 0; index < 4; ++index)
    mixed[index] = AsBits(AsFloat(a[index]) * (1 - share) + AsFloat(b[index]) * share);
  return mixed;
}

}  // namespace

CubeFace FaceOf(const Point& direction) {
  const auto [x, y, z] = direction;
  if (std::abs(z) >= std::abs(x) && std::abs(z) >= std::abs(y))
    return {z < 0 ? 5U : 4U, z < 0 ? -x : x, -y, z};
  if (std::abs(y) >= std::abs(x)) return {y < 0 ? 3U : 2U, x, y < 0 ? -z : z, y};
  return {x < 0 ? 1U : 0U, x < 0 ? z : -z, -y, x};
}

Sampler::Sampler(const Channels& words)
    : repeats((words[0] & 7) == 0),
      filters_texels((words[2] >> 20 & 3) == 1),
      filters_levels((words[2] >> 26 & 3) == 2),
      comparison(words[0] >> 12 & 7) {
  if (words[1] >> 12 != 0xf00) throw Fault("the registers hold no sampler descriptor");
}

Texture::Texture(Memory& memory, const std::array<uint32_t, 8>& words)
    : memory_(memory),
      base_((words[0] | uint64_t{words[1] & 0xff} << 32) << 8),
      type_(words[3] >> 28),
      format_(FormatNumbered(words[1] >> 20 & 0x1ff)),
      swizzle_(words[3]),
      levels_(type_ >= kImage2DMultisampled ? 1 : (words[3] >> 16 & 15) + 1),
      size_{(words[1] >> 30 | (words[2] & 0xfff) << 2) + 1, (words[2] >> 14 & 0x3fff) + 1,
            (words[4] & 0x1fff) + 1} {
  if (type_ < kImage1D) throw Fault("the registers hold no image descriptor");
  if (type_ == kImage1DArray) std::swap(size_[1], size_[2]);
}

Texel Texture::SizeOf(uint32_t level) const {
  Texel size = size_;
  for (uint32_t axis = 0; axis < axes(); ++axis)
    size[axis] = std::max<int64_t>(size[axis] >> std::min(level, 31U), 1);
  return size;
}

std::span<uint8_t> Texture::BytesOf(const Texel& texel, uint32_t level) const {
  const Texel size = SizeOf(level);
  for (size_t axis = 0; axis < 3; ++axis) {
    if (level >= levels_ || texel[axis] < 0 || texel[axis] >= size[axis]) return {};
  }
  int64_t index = (texel[2] * size[1] + texel[1]) * size[0] + texel[0];
  for (uint32_t larger = 0; larger < level; ++larger)
    index += SizeOf(larger)[0] * SizeOf(larger)[1] * SizeOf(larger)[2];
  return memory_.At(base_ + index * format_.bytes(), format_.bytes());
}

// A texel beyond a face's edge is on the next face. One beyond a corner is the mean of the three.
Channels Texture::TapCube(const Sampler& sampler, const Lookup& lookup, const Texel& texel,
                          uint32_t level) const {
  const int64_t side = SizeOf(level)[0];
  const Texel inside = {std::clamp<int64_t>(texel[0], 0, side - 1),
                        std::clamp<int64_t>(texel[1], 0, side - 1)};
  if (inside[0] != texel[0] && inside[1] != texel[1]) {
    const Channels sides = Mixed(Tap(sampler, lookup, {inside[0], texel[1]}, level),
                                 Tap(sampler, lookup, {texel[0], inside[1]}, level), 0.5);
    return Mixed(sides, Tap(sampler, lookup, inside, level), 1.0 / 3);
  }
  const auto scale = static_cast<double>(side);
  const auto on_face = [&](int64_t at) {
    return std::clamp((2 * static_cast<double>(at) + 1) / scale - 1, -1.000001, 1.000001);
  };
  const CubeFace next = FaceOf(DirectionOf(lookup.layer % 6, on_face(texel[0]), on_face(texel[1])));
  const auto to_texel = [&](double at) {
    return Floor((at / std::abs(next.major) + 1) / 2 * scale);
  };
  Lookup moved = lookup;
  moved.layer += next.face - lookup.layer % 6;
  return Tap(sampler, moved, {to_texel(next.s), to_texel(next.t)}, level);
}

Channels Texture::Tap(const Sampler& sampler, const Lookup& lookup, Texel texel,
                      uint32_t level) const {
  const Texel size = SizeOf(level);
  for (uint32_t axis = 0; axis < axes(); ++axis) {
    const int64_t at = texel[axis] + lookup.offset[axis];
    if (type_ == kImageCube && sampler.filters_texels && (at < 0 || at >= size[axis]))
      return TapCube(sampler, lookup, texel, level);
    texel[axis] = sampler.repeats && type_ != kImageCube
                      ? (at % size[axis] + size[axis]) % size[axis]
                      : std::clamp<int64_t>(at, 0, size[axis] - 1);
  }
  if (axes() < 3) texel[axes()] = std::clamp<int64_t>(lookup.layer, 0, size[axes()] - 1);
  const Channels value = Fetch(texel, level);
  if (!lookup.reference) return value;
  const uint32_t outcome = *lookup.reference < AsFloat(value[0])    ? 1
                           : *lookup.reference == AsFloat(value[0]) ? 2
                                                                    : 4;
  const uint32_t passed = AsBits((sampler.comparison & outcome) != 0 ? 1 : 0);
  return {passed, passed, passed, passed};
}

Channels Texture::SampleLevel(const Sampler& sampler, const Lookup& lookup, uint32_t level) const {
  Texel first{};
  Point shares{};
  for (uint32_t axis = 0; axis < axes(); ++axis) {
    const double at = lookup.point[axis] * static_cast<double>(SizeOf(level)[axis]) -
                      (sampler.filters_texels ? 0.5 : 0);
    first[axis] = Floor(at);
    shares[axis] = at - std::floor(at);
  }
  if (!sampler.filters_texels) return Tap(sampler, lookup, first, level);
  std::array<Channels, 8> taps;
  for (uint32_t corner = 0; corner < 1U << axes(); ++corner) {
    taps[corner] = Tap(
        sampler, lookup,
        {first[0] + (corner & 1), first[1] + (corner >> 1 & 1), first[2] + (corner >> 2)}, level);
  }
  for (uint32_t axis = axes(); axis-- > 0;) {
    for (uint32_t corner = 0; corner < 1U << axis; ++corner)
      taps[corner] = Mixed(taps[corner], taps[corner | 1 << axis], shares[axis]);
  }
  return taps[0];
}

Channels Texture::Sample(const Sampler& sampler, const Lookup& lookup, double lod) const {
  lod = std::fmin(std::fmax(lod, 0), levels_ - 1);
  if (!sampler.filters_levels) return SampleLevel(sampler, lookup, Floor(lod + 0.5));
  const Channels finer = SampleLevel(sampler, lookup, Floor(lod));
  return lod == std::floor(lod)
             ? finer
             : Mixed(finer, SampleLevel(sampler, lookup, Floor(lod) + 1), lod - std::floor(lod));
}

Channels Texture::Gather(const Sampler& sampler, const Lookup& lookup, uint32_t channel) const {
  const int64_t x = Floor(lookup.point[0] * static_cast<double>(size_[0]) - 0.5);
  const int64_t y = Floor(lookup.point[1] * static_cast<double>(size_[1]) - 0.5);
  const auto tap = [&](int64_t right, int64_t down) {
    return Tap(sampler, lookup, {x + right, y + down}, 0)[channel];
  };
  return {tap(0, 1), tap(1, 1), tap(1, 0), tap(0, 0)};
}

}  // namespace glsl_link::emulator
