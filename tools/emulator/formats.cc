#include "tools/emulator/formats.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "tools/emulator/wave.h"

namespace glsl_link::emulator {
namespace {

using enum Format::Kind;

constexpr Format kFormats[] = {
    {"r32ui", 20, 1, 32, kUnsigned},    {"r32i", 21, 1, 32, kSigned},
    {"r32f", 22, 1, 32, kFloat},        {"depth32f", 22, 1, 32, kFloat},
    {"rg16f", 29, 2, 16, kFloat},       {"rgba8", 56, 4, 8, kUnorm},
    {"rgba8_snorm", 57, 4, 8, kSnorm},  {"rgba8ui", 60, 4, 8, kUnsigned},
    {"rgba8i", 61, 4, 8, kSigned},      {"rg32ui", 62, 2, 32, kUnsigned},
    {"rg32i", 63, 2, 32, kSigned},      {"rg32f", 64, 2, 32, kFloat},
    {"rgba16", 65, 4, 16, kUnorm},      {"rgba16ui", 69, 4, 16, kUnsigned},
    {"rgba16i", 70, 4, 16, kSigned},    {"rgba16f", 71, 4, 16, kFloat},
    {"rgba32ui", 75, 4, 32, kUnsigned}, {"rgba32i", 76, 4, 32, kSigned},
    {"rgba32f", 77, 4, 32, kFloat},
};

const Format& Found(const Format* format) {
  if (format == std::end(kFormats)) throw Fault("a descriptor has an unknown format");
  return *format;
}

uint32_t EncodeHalf(double value) {
  const uint32_t sign = std::signbit(value) ? 0x8000 : 0;
  if (!std::isfinite(value)) return sign | (std::isnan(value) ? 0x7e00 : 0x7c00);
  const int exponent = std::max(std::ilogb(value), -14);
  const auto steps =
      static_cast<uint32_t>(std::nearbyint(std::ldexp(std::abs(value), 10 - exponent)));
  return sign | std::min<uint32_t>(((exponent + 14) << 10) + steps, 0x7c00);
}

}  // namespace

uint64_t EncodeFloat(double value, uint32_t bits) {
  return bits == 64   ? std::bit_cast<uint64_t>(value)
         : bits == 32 ? AsBits(value)
                      : EncodeHalf(value);
}

double DecodeFloat(uint64_t encoded, uint32_t bits) {
  if (bits != 16) return bits == 64 ? std::bit_cast<double>(encoded) : AsFloat(encoded);
  const auto exponent = static_cast<int>(encoded >> 10 & 31);
  const auto fraction = static_cast<double>(encoded & 1023);
  const double magnitude = exponent == 31  ? (fraction == 0 ? INFINITY : NAN)
                           : exponent == 0 ? std::ldexp(fraction, -24)
                                           : std::ldexp(fraction + 1024, exponent - 25);
  return (encoded & 0x8000) != 0 ? -magnitude : magnitude;
}

uint32_t Format::Swizzle() const {
  uint32_t swizzle = 0;
  for (uint32_t channel = 0; channel < 4; ++channel) {
    swizzle |= (channel < channels ? 4 + channel : channel == 3 ? 1 : 0) << (3 * channel);
  }
  return swizzle;
}

Channels Format::Unpack(std::span<const uint8_t> texel, uint32_t swizzle) const {
  uint32_t sources[8] = {0, is_integer() ? 1 : AsBits(1)};
  const double largest = std::ldexp(1, static_cast<int>(kind == kSnorm ? bits - 1 : bits)) - 1;
  for (uint32_t channel = 0; channel < channels && !texel.empty(); ++channel) {
    uint32_t& value = sources[4 + channel];
    std::memcpy(&value, &texel[channel * bits / 8], bits / 8);
    if (kind == kSigned || kind == kSnorm)
      value = static_cast<int32_t>(value << (32 - bits)) >> (32 - bits);
    if (kind == kFloat && bits == 16) value = AsBits(DecodeFloat(value, 16));
    if (kind >= kUnorm) value = AsBits(std::max(static_cast<int32_t>(value) / largest, -1.0));
  }
  return {sources[swizzle & 7], sources[swizzle >> 3 & 7], sources[swizzle >> 6 & 7],
          sources[swizzle >> 9 & 7]};
}

void Format::Pack(const Channels& values, std::span<uint8_t> texel) const {
  const double largest = std::ldexp(1, static_cast<int>(kind == kSnorm ? bits - 1 : bits)) - 1;
  for (uint32_t channel = 0; channel < channels && !texel.empty(); ++channel) {
    uint32_t value = values[channel];
    if (kind == kFloat && bits == 16) value = EncodeHalf(AsFloat(value));
    if (kind >= kUnorm)
      value =
          std::lrint(std::fmin(std::fmax(AsFloat(value), kind == kSnorm ? -1 : 0), 1) * largest);
    std::memcpy(&texel[channel * bits / 8], &value, bits / 8);
  }
}

const Format& FormatNamed(std::string_view name) {
  return Found(std::ranges::find(kFormats, name, &Format::name));
}
const Format& FormatNumbered(uint32_t number) {
  return Found(std::ranges::find(kFormats, number, &Format::number));
}

}  // namespace glsl_link::emulator
