// Numbers and texels as they lie in memory.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

namespace glsl_link::emulator {

// Of 16, 32 or 64 bits, rounding to the nearest.
uint64_t EncodeFloat(double value, uint32_t bits);
double DecodeFloat(uint64_t encoded, uint32_t bits);

struct Format {
  enum class Kind : uint8_t { kFloat, kSigned, kUnsigned, kUnorm, kSnorm };

  std::string_view name;  // As a scene has it.
  uint32_t number;        // As a descriptor has it.
  uint32_t channels;
  uint32_t bits;
  Kind kind;

  uint32_t bytes() const { return channels * bits / 8; }
  bool is_integer() const { return kind == Kind::kSigned || kind == Kind::kUnsigned; }
  // The DST_SEL fields that give missing channels as 0, 0, 1.
  uint32_t Swizzle() const;
  std::array<uint32_t, 4> Unpack(std::span<const uint8_t> texel, uint32_t swizzle) const;
  void Pack(const std::array<uint32_t, 4>& values, std::span<uint8_t> texel) const;
};

const Format& FormatNamed(std::string_view name);
const Format& FormatNumbered(uint32_t number);

}  // namespace glsl_link::emulator
