#include "linker/scope/declared_types.h"

#include <fmt/core.h>

#include <algorithm>

namespace glsl_link::linker {
namespace {

using namespace ir;
using Kind = DeclaredType::Kind;

bool IsKnownLength(uint32_t dimension) {
  return dimension != DeclaredType::kUnsized && dimension != DeclaredType::kSpecialized;
}

bool SameDimensions(TypeView here, TypeView there) {
  return std::ranges::equal(here.dimensions, there.dimensions, [](uint32_t left, uint32_t right) {
    return left == right || !IsKnownLength(left) || !IsKnownLength(right);
  });
}

Extent LeafExtent(const DeclaredType& leaf, Packing packing, bool row_major) {
  const uint32_t lane = leaf.kind == Kind::kBool ? 4 : leaf.bits / 8;
  const bool by_rows = row_major && leaf.columns > 1;
  const uint32_t lanes = by_rows ? leaf.columns : leaf.rows;
  const uint32_t alignment = lane * (lanes == 3 ? 4 : lanes);
  if (leaf.columns == 1) return {lane * lanes, alignment};
  const uint32_t stride = packing == Packing::kStd430 ? alignment : RoundUp(alignment, 16);
  return {stride * (by_rows ? leaf.rows : leaf.columns), stride};
}

template <typename ExtentOf>
Extent StructExtent(TypeView type, const ExtentOf& extent_of) {
  Extent whole;
  for (const Member& member : type->members) {
    const Extent part = extent_of(member.type);
    whole.size = Clamp(uint64_t{RoundUp(whole.size, part.alignment)} + part.size);
    whole.alignment = std::max(whole.alignment, part.alignment);
  }
  return whole;
}

std::string PlaceOfMember(const DeclaredType& type, const std::string& name) {
  const auto member = std::ranges::find(type.members, name, &Member::name);
  if (member == type.members.end()) return "missing";
  return fmt::format("member {}", member - type.members.begin() + 1);
}

// The members at `index` have different names, or only one type has a member there.
Difference DescribeOddMember(const DeclaredType& here, const DeclaredType& there, size_t index) {
  const Member* left = index < here.members.size() ? &here.members[index] : nullptr;
  const Member* right = index < there.members.size() ? &there.members[index] : nullptr;
  const std::string& name = (left != nullptr ? left : right)->name;
  return {.path = "." + name,
          .here = left != nullptr ? fmt::format("member {}", index + 1) : "missing",
          .there = right != nullptr ? PlaceOfMember(there, name) : "missing",
          .position = left != nullptr ? left->position : Position{},
          .other_position = right != nullptr ? right->position : Position{}};
}

std::optional<Difference> CompareMembers(const DeclaredType& here, const DeclaredType& there,
                                         Names names) {
  const size_t common = std::min(here.members.size(), there.members.size());
  for (size_t index = 0; index < common; ++index) {
    const Member& left = here.members[index];
    const Member& right = there.members[index];
    if (names != Names::kNone && left.name != right.name) {
      return DescribeOddMember(here, there, index);
    }
    if (std::optional<Difference> difference = CompareTypes(left.type, right.type, names)) {
      difference->path.insert(0, "." + left.name);
      if (!difference->position) difference->position = left.position;
      if (!difference->other_position) difference->other_position = right.position;
      return difference;
    }
  }
  if (here.members.size() == there.members.size()) return std::nullopt;
  return DescribeOddMember(here, there, common);
}

}  // namespace

TypeView TypeView::Element() const {
  TypeView element = *this;
  if (is_array()) element.dimensions = dimensions.subspan(1);
  return element;
}

TypeView TypeView::WithoutArrays() const {
  TypeView element = *this;
  element.dimensions = {};
  return element;
}

std::string TypeName(TypeView type) {
  std::string name = type->name.empty() ? "struct" : type->name;
  for (const uint32_t dimension : type.dimensions) {
    name += IsKnownLength(dimension) ? fmt::format("[{}]", dimension) : "[]";
  }
  return name;
}

bool IsOpaque(TypeView type) {
  return type->kind == Kind::kSampler || type->kind == Kind::kImage ||
         type->kind == Kind::kAtomicCounter || type->kind == Kind::kOtherOpaque;
}

bool IsUnsized(TypeView type) {
  return type.is_array() && type.dimensions[0] == DeclaredType::kUnsized;
}

bool HasMembers(TypeView type) { return type->kind == Kind::kStruct || type->kind == Kind::kBlock; }

uint32_t Clamp(uint64_t count) { return std::min<uint64_t>(count, kHugeCount); }

uint32_t RoundUp(uint32_t count, uint32_t alignment) {
  return (count + alignment - 1) / alignment * alignment;
}

uint32_t ElementCount(TypeView type) {
  uint32_t count = 1;
  for (const uint32_t dimension : type.dimensions) {
    if (IsKnownLength(dimension)) count = Clamp(uint64_t{count} * dimension);
  }
  return count;
}

uint32_t ColumnWidth(const DeclaredType& leaf) { return leaf.rows * (leaf.bits == 64 ? 2 : 1); }

uint32_t LocationCount(TypeView type) {
  return SumOverLeaves(
      type, [](const DeclaredType& leaf) { return leaf.columns * ((ColumnWidth(leaf) + 3) / 4); });
}

uint32_t ComponentCount(TypeView type) {
  return SumOverLeaves(type, [](const DeclaredType& leaf) {
    return IsOpaque(leaf) ? 0 : leaf.columns * ColumnWidth(leaf);
  });
}

uint32_t UniformLocationCount(TypeView type) {
  return SumOverLeaves(
      type, [](const DeclaredType& leaf) { return leaf.kind == Kind::kAtomicCounter ? 0U : 1U; });
}

Packing PackingOf(const Global& block, Dialect dialect) {
  if (block.qualifiers.packing != Packing::kNone) return block.qualifiers.packing;
  if (dialect == Dialect::kOpenGl) return Packing::kShared;
  return block.storage == Storage::kUniform ? Packing::kStd140 : Packing::kStd430;
}

Extent ExtentInBlock(TypeView type, Packing packing, bool row_major) {
  if (IsOpaque(type)) return {};
  if (packing == Packing::kScalar) return TightExtent(type);
  const auto of_member = [&](TypeView part) { return ExtentInBlock(part, packing, row_major); };
  const Extent element =
      HasMembers(type) ? StructExtent(type, of_member) : LeafExtent(*type.base, packing, row_major);
  if (element.size == 0 || (!type.is_array() && !HasMembers(type))) return element;
  const uint32_t alignment = RoundUp(element.alignment, packing == Packing::kStd430 ? 1 : 16);
  return {Clamp(uint64_t{RoundUp(element.size, alignment)} * ElementCount(type)), alignment};
}

Extent TightExtent(TypeView type) {
  const uint32_t lane = std::max(type->bits / 8, 1);
  const Extent element = HasMembers(type) ? StructExtent(type, TightExtent)
                                          : Extent{lane * type->rows * type->columns, lane};
  return {Clamp(uint64_t{RoundUp(element.size, element.alignment)} * ElementCount(type)),
          element.alignment};
}

std::optional<Difference> CompareTypes(TypeView here, TypeView there, Names names) {
  const bool both_have_members = HasMembers(here) && HasMembers(there);
  const bool same_name = here->name == there->name || (both_have_members && names != Names::kAll);
  if (!same_name || !SameDimensions(here, there)) {
    return Difference{.here = TypeName(here), .there = TypeName(there)};
  }
  return both_have_members ? CompareMembers(*here.base, *there.base, names) : std::nullopt;
}

}  // namespace glsl_link::linker
