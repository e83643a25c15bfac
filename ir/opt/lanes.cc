#include "ir/opt/lanes.h"

#include <algorithm>

namespace glsl_link::ir {
namespace {

Lane LaneOfConcatenation(const Module& module, std::span<const Value> parts, uint32_t index) {
  for (const Value part : parts) {
    const uint32_t count = module.types.LaneCount(module.TypeOf(part));
    if (index < count) return {module.Resolve(part), index};
    index -= count;
  }
  return {};
}

}  // namespace

Lane MovedFrom(const Module& module, Lane lane) {
  const Instruction& instruction = module[lane.value];
  const std::span<const Value> args = instruction.args;
  const bool is_vector = module[instruction.type].is_vector();
  switch (instruction.op) {
    case Op::Undef:
      return {};
    case Op::ConstantComposite:
    case Op::CompositeConstruct:
      return is_vector ? LaneOfConcatenation(module, args, lane.index) : lane;
    case Op::VectorShuffle:
      return LaneOfConcatenation(module, args, instruction.literals[lane.index]);
    case Op::CompositeInsert:
      if (!is_vector) return lane;
      if (instruction.literals[0] == lane.index) return {module.Resolve(args[0]), 0};
      return {module.Resolve(args[1]), lane.index};
    case Op::CompositeExtract:
      if (!module[module.TypeOf(args[0])].is_vector()) return lane;
      return {module.Resolve(args[0]), instruction.literals[0]};
    default:
      return lane;
  }
}

Lane SourceOf(const Module& module, Lane lane) {
  while (lane.value) {
    const Lane from = MovedFrom(module, lane);
    if (from == lane) break;
    lane = from;
  }
  return lane;
}

bool IsStorageOnly(const Module& module, Type type) {
  const TypeInfo& info = module[type];
  if (info.is_array() || info.is_vector() || info.is_matrix()) {
    return IsStorageOnly(module, info.element);
  }
  for (const StructMember& member : info.members) {
    if (IsStorageOnly(module, member.type)) return true;
  }
  if (info.bits == 8) return !module.Has(Capability::Int8);
  return info.bits == 16 && !module.Has(info.is_float() ? Capability::Float16 : Capability::Int16);
}

bool HasZero(const Module& module, Type type) {
  const TypeInfo& info = module[module.types.WithoutArrays(type)];
  return !info.is_pointer() && std::ranges::all_of(info.members, [&](const StructMember& member) {
    return HasZero(module, member.type);
  });
}

}  // namespace glsl_link::ir
