// Every built-in of every version, as constant data.
//
// glslang declares its built-ins by printing half a megabyte of prototypes and parsing them.
// generate_table.cc lets it do that at build time, and writes down the symbols that result.
// A compile then makes only those that its source names, and shares nothing with any other.
#pragma once

#include <cstdint>
#include <span>

#include "ir/source.h"

namespace glsl_link::ir::glsl {

// One set of built-ins.
struct Flavor {
  Version version;
  Dialect dialect;
};

// clang-format off
#define GLSL_LINK_DESKTOP_VERSIONS(X) X(150) X(330) X(400) X(410) X(420) X(430) X(440) X(450) X(460)
inline constexpr Flavor kFlavors[] = {
    {{100, Profile::kEs}, Dialect::kOpenGl}, {{300, Profile::kEs}, Dialect::kOpenGl},
    {{310, Profile::kEs}, Dialect::kOpenGl}, {{310, Profile::kEs}, Dialect::kVulkan},
    {{320, Profile::kEs}, Dialect::kOpenGl}, {{320, Profile::kEs}, Dialect::kVulkan},
    {{110}, Dialect::kOpenGl}, {{120}, Dialect::kOpenGl}, {{130}, Dialect::kOpenGl},
    {{140}, Dialect::kOpenGl}, {{140}, Dialect::kVulkan},
#define X(number) \
    {{number, Profile::kCore}, Dialect::kOpenGl}, {{number, Profile::kCore}, Dialect::kVulkan}, \
    {{number, Profile::kCompatibility}, Dialect::kOpenGl},
    GLSL_LINK_DESKTOP_VERSIONS(X)
#undef X
};
// clang-format on

// 0 if there is no such flavor.
constexpr uint64_t FlavorBit(Version version, Dialect dialect) {
  uint64_t bit = 1;
  for (const Flavor& flavor : kFlavors) {
    if (flavor.version == version && flavor.dialect == dialect) return bit;
    bit <<= 1;
  }
  return 0;
}

// A record is a run of kBuiltInRecords, and a string one of kBuiltInStrings; each is known by its
// offset. A list is its length and then its elements.
//
// - function: operator, extensions, return type, list of parameter types
// - variable: name, whether it names a type, extensions, type, list of values, list of each
//   member's extensions
// - macro: value
// - type: basic type, lanes, columns, rows, whether it is a cooperative matrix, sampler, qualifier,
//   list of dimensions, type name, list of members (each a name and a type)
// - extensions: list of strings
struct BuiltInSymbol {
  enum Kind : uint8_t { kFunction, kVariable, kMacro, kExtension };

  uint64_t flavors;
  uint32_t record;
  uint32_t parameters;  // A string: the part of a function's mangled name after '('.
  Kind kind;
  uint8_t stages;  // A bit for each Stage.
  uint8_t level;   // In glslang's symbol table.
};

// The members of a nameless block each have the block as their symbol.
struct BuiltInName {
  uint32_t string;
  uint32_t first_symbol;
  uint32_t symbol_count;
};

// A value or a dimension from here on stands for the Limit that is this much less.
inline constexpr int32_t kFirstLimitValue = 1'000'000;

#define GLSL_LINK_SAMPLER_FIELDS(X) \
  X(type) X(dim) X(arrayed) X(shadow) X(ms) X(image) X(combined) X(sampler) X(external) X(yuv)

// All that any built-in sets; the generator checks that.
// clang-format off
#define GLSL_LINK_QUALIFIER_FIELDS(X) \
  X(storage) X(builtIn) X(precision) X(invariant) X(flat) X(patch) X(perPrimitiveNV) X(perViewNV) \
  X(coherent) X(volatil) X(restrict) X(readonly) X(writeonly) X(layoutStream) X(layoutXfbBuffer) \
  X(layoutLocation) X(layoutIndex) X(layoutMatrix) X(layoutPacking)
// clang-format on

extern const std::span<const BuiltInName> kBuiltInNames;  // Sorted.
extern const BuiltInSymbol kBuiltInSymbols[];
extern const int32_t kBuiltInRecords[];
extern const char kBuiltInStrings[];

}  // namespace glsl_link::ir::glsl
