#include "lowering/accesses.h"

#include <algorithm>

#include "ir/walk.h"

namespace glsl_link::lowering {

using namespace ir;

namespace {

// A pass that rebuilds an access would lose its memory operands, which order it among invocations.
bool IsPlainAccess(const Instruction& instruction) {
  return (instruction.op == Op::Load || instruction.op == Op::Store) &&
         (instruction.literals.empty() || instruction.literals[0] == 0);
}

Access& AccessAt(const Module& module, Value pointer, ValueMap<Access>& accesses) {
  const Instruction& chain = module[pointer];
  if (!IsAccessChain(chain.op)) return accesses[pointer];
  Access* access = &AccessAt(module, chain.args[0], accesses);
  Type type = module.PointeeOf(chain.args[0]);
  for (const Value index : chain.args.subspan(1)) {
    const uint64_t known = module.BitsOf(index).value_or(~0U);
    if (known < module.types.PartCount(type)) {
      access->used_length = std::max(access->used_length, static_cast<uint32_t>(known) + 1);
    } else {
      access->is_dynamic = true;
    }
    const uint32_t part = module[type].is_struct() ? static_cast<uint32_t>(known) : 0;
    if (access->parts.size() <= part) access->parts.resize(part + 1);
    access = &access->parts[part];
    type = module.types.Part(type, part);
  }
  return *access;
}

}  // namespace

const Access& Access::Part(size_t index) const {
  static const Access kUnused;
  return index < parts.size() ? parts[index] : kUnused;
}

void Access::Merge(const Access& other) {
  is_whole |= other.is_whole;
  escapes |= other.escapes;
  is_dynamic |= other.is_dynamic;
  used_length = std::max(used_length, other.used_length);
  parts.resize(std::max(parts.size(), other.parts.size()));
  for (size_t index = 0; index < other.parts.size(); ++index)
    parts[index].Merge(other.parts[index]);
}

ValueMap<Access> FindAccesses(const Module& module, StorageClass storage) {
  ValueMap<Access> accesses;
  ForEachInstruction(module, [&](Value value) {
    const Instruction& instruction = module[value];
    if (IsAccessChain(instruction.op)) return;
    for (const Value arg : instruction.args) {
      const TypeInfo& type = module[module.TypeOf(arg)];
      if (!type.is_pointer() || type.storage != storage) continue;
      Access& access = AccessAt(module, arg, accesses);
      (IsPlainAccess(instruction) ? access.is_whole : access.escapes) = true;
    }
  });
  return accesses;
}

}  // namespace glsl_link::lowering
