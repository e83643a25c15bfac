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

bool IsBuiltInMember(const StructMember& member) {
  return member.decorations.built_in() || member.name.starts_with("gl_");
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

// A member of a buffer that has grown pushes the next ones along.
void MakeRoomAfter(const Module& module, std::vector<StructMember>& members, size_t index) {
  const TypeInfo& array = module[members[index].type];
  const std::optional<uint32_t> stride = array.decorations.Get(Decoration::ArrayStride);
  const std::optional<uint32_t> start = members[index].decorations.Get(Decoration::Offset);
  if (!stride || !start || index + 1 == members.size()) return;
  const uint32_t next = members[index + 1].decorations.Get(Decoration::Offset).value_or(0);
  const uint32_t end = *start + *stride * array.count;
  if (end <= next) return;
  const uint32_t shift = (end - next + 15) / 16 * 16;
  for (++index; index < members.size(); ++index) {
    Decorations& decorations = members[index].decorations;
    decorations.Set(Decoration::Offset, decorations.Get(Decoration::Offset).value_or(0) + shift);
  }
}

Type WithDeclaredMembers(Module& module, Type block, const DeclaredType& declared) {
  TypeInfo info = module[block];
  for (size_t guess = 0; guess < declared.members.size(); ++guess) {
    const Member& wanted = declared.members[guess];
    const std::optional<uint32_t> index = IndexOfMember(info, wanted.name, guess);
    if (!index) continue;
    StructMember& member = info.members[*index];
    if (wanted.qualifiers.invariant && IsBuiltInMember(member))
      member.decorations.Set(Decoration::Invariant);
    const Type before = std::exchange(member.type, WithLength(module, member.type, wanted.type));
    if (member.type != before) MakeRoomAfter(module, info.members, *index);
  }
  return module.types.Intern(std::move(info));
}

}  // namespace

Type AsDeclared(Module& module, Type type, const DeclaredType& declared) {
  type = WithLength(module, type, declared);
  if (declared.kind != DeclaredType::Kind::kBlock) return type;
  const Type block = module.types.WithoutArrays(type);
  const Type resized = WithDeclaredMembers(module, block, declared);
  return resized == block ? type : module.types.WithInnermost(type, resized);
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
