#include "linker/join/retype.h"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "lowering/convert.h"

namespace glsl_link::linker {
namespace {

using namespace ir;

// The member of `type` that has `name`. It is most likely at `guess`.
std::optional<uint32_t> IndexOfMember(const TypeInfo& type, const std::string& name, size_t guess) {
  if (guess < type.members.size() && type.members[guess].name == name) return guess;
  const auto found = std::ranges::find(type.members, name, &StructMember::name);
  if (found == type.members.end()) return std::nullopt;
  return found - type.members.begin();
}

Type WithLength(Module& module, Type type, const DeclaredType& declared) {
  const TypeInfo& array = module[type];
  if (declared.dimensions.empty() || !array.is_array() || !array.sizes.empty()) return type;
  const uint32_t length = declared.dimensions[0];
  if (length == array.count || length == DeclaredType::kSpecialized) return type;
  TypeInfo resized = array;
  resized.op = length == DeclaredType::kUnsized ? Op::TypeRuntimeArray : Op::TypeArray;
  resized.count = length;
  return module.types.Intern(std::move(resized));
}

// The compiler lays out an array without a size as one element, so its real size pushes the next
// members along. `written` is the declaration that the offsets come from.
void MakeRoom(std::vector<StructMember>& members, const DeclaredType& written,
              const DeclaredType& sized, Packing packing) {
  uint32_t end = 0;  // Of the members so far, from the first such array on.
  for (size_t index = 0; index < members.size(); ++index) {
    const Member& member = sized.members[index];
    if (end == 0 && !IsUnsized(written.members[index].type)) continue;
    const Extent extent = ExtentInBlock(member.type, packing, member.qualifiers.row_major);
    uint32_t offset = members[index].decorations.Get(Decoration::Offset).value_or(0);
    if (offset < end) {
      offset = RoundUp(end, std::max(extent.alignment, member.qualifiers.align.value_or(1)));
      members[index].decorations.Set(Decoration::Offset, offset);
    }
    end = Clamp(uint64_t{offset} + extent.size);
  }
}

Type WithDeclaredMembers(Module& module, Type block, const StageGlobal& global) {
  TypeInfo info = module[block];
  const DeclaredType& declared = global->type;
  for (size_t guess = 0; guess < declared.members.size(); ++guess) {
    const Member& wanted = declared.members[guess];
    const std::optional<uint32_t> index = IndexOfMember(info, wanted.name, guess);
    if (!index) continue;
    StructMember& member = info.members[*index];
    if (wanted.qualifiers.invariant && global->built_in) {
      member.decorations.Set(Decoration::Invariant);
    }
    member.type = WithLength(module, member.type, wanted.type);
  }
  if (const Origin& first = global.origins[0]; IsResource(*global)) {
    MakeRoom(info.members, first.global->type, declared, PackingOf(*global, first.unit->dialect));
  }
  return module.types.Intern(std::move(info));
}

}  // namespace

Type AsDeclared(Module& module, Type type, const StageGlobal& global) {
  type = WithLength(module, type, global->type);
  if (!global->is_block()) return type;
  const Type block = WithDeclaredMembers(module, module.types.WithoutArrays(type), global);
  return module.types.WithInnermost(type, block);
}

Type UniteBlocks(Module& module, Type type, Type other) {
  TypeInfo block = module[module.types.WithoutArrays(type)];
  const std::vector<StructMember>& members = module[module.types.WithoutArrays(other)].members;
  for (uint32_t guess = 0; guess < members.size(); ++guess) {
    if (const std::optional<uint32_t> index = lowering::Counterpart(block, members[guess], guess)) {
      Decorations united = members[guess].decorations;
      united.Merge(block.members[*index].decorations);
      block.members[*index].decorations = std::move(united);
    } else {
      block.members.push_back(members[guess]);
    }
  }
  return module.types.WithInnermost(type, module.types.Intern(std::move(block)));
}

}  // namespace glsl_link::linker
