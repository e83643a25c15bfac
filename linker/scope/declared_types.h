// Questions about types as the source declares them: their names, their sizes, and how two differ.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "ir/declarations.h"

namespace glsl_link::linker {

// A declared type, perhaps without its outer dimensions.
struct TypeView {
  TypeView(const ir::DeclaredType& type) : base(&type), dimensions(type.dimensions) {}

  const ir::DeclaredType* operator->() const { return base; }
  bool is_array() const { return !dimensions.empty(); }
  TypeView Element() const;
  TypeView WithoutArrays() const;

  const ir::DeclaredType* base;
  std::span<const uint32_t> dimensions;
};

std::string TypeName(TypeView type);  // "vec3[4]"

bool IsOpaque(TypeView type);   // A sampler, an image and the like, or an array of them.
bool IsUnsized(TypeView type);  // In its outermost dimension.
bool HasMembers(TypeView type);

// Counts stop growing at kHugeCount, so that sums and products of them never wrap.
inline constexpr uint32_t kHugeCount = 1U << 30;
uint32_t Clamp(uint64_t count);
uint32_t RoundUp(uint32_t count, uint32_t alignment);

// Of all dimensions together. One of unknown length counts as 1.
uint32_t ElementCount(TypeView type);

// The sum of `count(leaf)` over every array element and struct member.
template <typename Count>
uint32_t SumOverLeaves(TypeView type, const Count& count) {
  uint64_t sum = HasMembers(type) ? 0 : count(*type.base);
  for (const ir::Member& member : type->members) sum += SumOverLeaves(member.type, count);
  return Clamp(uint64_t{Clamp(sum)} * ElementCount(type));
}

uint32_t ColumnWidth(const ir::DeclaredType& leaf);  // In 32-bit components.
uint32_t LocationCount(TypeView type);               // Of an input or an output.
uint32_t ComponentCount(TypeView type);              // Opaque members have none.
uint32_t UniformLocationCount(TypeView type);

struct Extent {
  uint32_t size = 0;
  uint32_t alignment = 1;
};
// Opaque members take no room. `shared` and `packed` are std140.
Extent ExtentInBlock(TypeView type, ir::Packing packing, bool row_major = false);
// Each scalar aligned to its own size, as in a capture or a `scalar` block.
Extent TightExtent(TypeView type);

// The packing that a block declares, or else the dialect's default.
ir::Packing PackingOf(const ir::Global& block, ir::Dialect dialect);

// The first way in which two declarations differ. It reads: "'name<path>' is <here>, but <there>".
struct Difference {
  std::string path;  // ".member", or empty.
  std::string here;
  std::string there;
  ir::Position position;  // Of the two members, if the difference lies in one.
  ir::Position other_position;
};

enum class Names : uint8_t { kAll, kOfMembers, kNone };  // Which must be equal too.

// An outermost dimension that is still implicit matches any size.
std::optional<Difference> CompareTypes(TypeView here, TypeView there, Names names = Names::kAll);

}  // namespace glsl_link::linker
