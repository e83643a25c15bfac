#include "ir/types.h"

#include <algorithm>
#include <functional>
#include <utility>

namespace glsl_link::ir {
namespace {

uint32_t HashOfName(const std::string& name) {
  return static_cast<uint32_t>(std::hash<std::string>{}(name));
}

uint32_t HashOfType(const TypeInfo& info) {
  uint32_t hash = MixHash(static_cast<uint32_t>(info.op) << 16 | info.bits, info.element.index);
  hash = MixHash(hash, info.count ^ static_cast<uint32_t>(info.storage) << 16);
  for (const StructMember& member : info.members) hash = MixHash(hash, member.type.index);
  return info.name.empty() ? hash : MixHash(hash, HashOfName(info.name));
}

}  // namespace

Type Types::Intern(TypeInfo info) {
  const uint32_t hash = HashOfType(info);
  Type type = table_.Find(hash, [&](Type other) { return arena_[other] == info; });
  if (type) return type;
  type = arena_.Add(std::move(info));
  table_.Insert(hash, type);
  return type;
}

Type Types::Void() { return Intern({.op = Op::TypeVoid}); }

Type Types::Bool() { return Intern({.op = Op::TypeBool}); }

Type Types::Int(uint8_t bits, bool is_signed) {
  return Intern({.op = Op::TypeInt, .bits = bits, .is_signed = is_signed});
}

Type Types::Float(uint8_t bits) { return Intern({.op = Op::TypeFloat, .bits = bits}); }

Type Types::Vector(Type lane, uint32_t count) {
  return count == 1 ? lane : Intern({.op = Op::TypeVector, .element = lane, .count = count});
}

Type Types::Matrix(Type column, uint32_t count) {
  return Intern({.op = Op::TypeMatrix, .element = column, .count = count});
}

Type Types::Array(Type element, uint32_t count) {
  return Intern({.op = Op::TypeArray, .element = element, .count = count});
}

Type Types::Pointer(StorageClass storage, Type pointee) {
  return Intern({.op = Op::TypePointer, .element = pointee, .storage = storage});
}

Type Types::Reference(const std::string& name) {
  const uint32_t hash = HashOfName(name);
  Type type = table_.Find(
      hash, [&](Type other) { return arena_[other].is_pointer() && arena_[other].name == name; });
  if (type) return type;
  type = arena_.Add(
      {.op = Op::TypePointer, .storage = StorageClass::PhysicalStorageBuffer, .name = name});
  table_.Insert(hash, type);
  return type;
}

void Types::SetPointee(Type reference, Type pointee) { arena_[reference].element = pointee; }

uint32_t Types::PartCount(Type type) const {
  const TypeInfo& info = arena_[type];
  return info.is_struct() ? static_cast<uint32_t>(info.members.size()) : info.count;
}

Type Types::Part(Type type, uint32_t index) const {
  const TypeInfo& info = arena_[type];
  return info.is_struct() ? info.members[index].type : info.element;
}

Type Types::WithoutArrays(Type type) const {
  while (arena_[type].is_array()) type = arena_[type].element;
  return type;
}

Type Types::WithInnermost(Type type, Type innermost) {
  if (!arena_[type].is_array()) return innermost;
  TypeInfo array = arena_[type];
  array.element = WithInnermost(array.element, innermost);
  return Intern(std::move(array));
}

bool Types::IsData(Type type) const {
  const TypeInfo& info = arena_[type];
  if (info.is_scalar() || info.is_vector() || info.is_matrix()) return true;
  if (info.is_pointer()) return !info.name.empty();
  if (info.op == Op::TypeArray) return IsData(info.element);
  return info.is_struct() && std::ranges::all_of(info.members, [&](const StructMember& member) {
           return IsData(member.type);
         });
}

}  // namespace glsl_link::ir
