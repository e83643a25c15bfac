#include "ir/opt/folder.h"

#include <algorithm>
#include <utility>

#include "ir/opt/fold_constants.h"
#include "ir/opt/lanes.h"

namespace glsl_link::ir {

Folder::Folder(Module& module)
    : module_(module), scope_of_(module.value_count()), latest_of_kind_(module.value_count()) {}

void Folder::Open(std::vector<Value>& body) {
  open_.push_back({&body, static_cast<uint32_t>(is_open_.size())});
  is_open_.push_back({true});
}

void Folder::Close() {
  is_open_[scope()].value = false;
  open_.pop_back();
}

void Folder::Imitate(Value original) {
  position_ = module_[original].position;
  flags_ = module_[original].flags;
}

Value Folder::Append(Value value) {
  open_.back().body->push_back(value);
  Adopt(value);
  return value;
}

Value Folder::Number(Value value) {
  const Instruction& instruction = module_[value];
  const bool is_commutative = Is(instruction.op, kCommutative);
  uint32_t hash = MixHash(static_cast<uint32_t>(instruction.op), instruction.type.index << 12);
  if (is_commutative) {
    hash = MixHash(hash,
                   MixHash(0, instruction.args[0].index) + MixHash(0, instruction.args[1].index));
  } else {
    for (const Value arg : instruction.args) hash = MixHash(hash, arg.index);
  }
  for (const uint32_t literal : instruction.literals) hash = MixHash(hash, literal);

  const Value first = first_of_kind_.Find(hash, [&](Value candidate) {
    const Instruction& other = module_[candidate];
    return other.op == instruction.op && other.type == instruction.type &&
           other.flags == instruction.flags &&
           std::ranges::equal(other.literals, instruction.literals) &&
           (std::ranges::equal(other.args, instruction.args) ||
            (is_commutative && other.args[0] == instruction.args[1] &&
             other.args[1] == instruction.args[0]));
  });
  if (!first) first_of_kind_.Insert(hash, value);
  Value& latest = latest_of_kind_[first ? first : value];
  // A derivative depends on which neighbours run, so it is shared only within its region.
  const bool is_shared =
      first && latest != value &&
      (Is(instruction.op, kDerivative) ? scope_of_[latest] == scope() : IsVisible(latest));
  if (is_shared) return latest;
  latest = value;
  return Append(value);
}

Value Folder::Fold(Value value) {
  const Instruction& instruction = module_[value];
  // NonUniform must stay on the very instruction that has it. A copy of a sampled image must also
  // stay in its user's block, as the original does.
  if (instruction.op == Op::CopyObject && module_[instruction.type].op == Op::TypeSampledImage) {
    return Append(value);
  }
  if ((instruction.flags & kNonUniform) != 0) return Number(value);
  // As with lanes, what a sum starts from is zero if it was never set.
  if (Is(instruction.op, kLanewise) && instruction.op != Op::Select) ZeroUndefinedArguments(value);
  if (const Value moved = FoldComposite(*this, value)) return moved;
  if (const Value constant = FoldConstants(module_, instruction, instruction.args)) return constant;
  if (const Value simpler = FoldAlgebra(*this, value)) return simpler;
  return Number(value);
}

void Folder::ZeroUndefinedArguments(Value value) {
  for (Value& arg : module_[value].args) {
    const Type type = module_.TypeOf(arg);
    if (module_[arg].op == Op::Undef && !IsStorageOnly(module_, type) && HasZero(module_, type)) {
      arg = module_.Zero(type);
    }
  }
}

Value Folder::New(Op op, Type type, List<Value> args, List<uint32_t> literals) {
  const Value value = module_.Add(op, type, args, literals);
  module_[value].position = position_;
  module_[value].flags = flags_;
  return value;
}

Value Folder::Number(Op op, Type type, List<Value> args, List<uint32_t> literals) {
  return Number(New(op, type, args, literals));
}

Value Folder::Fold(Op op, Type type, List<Value> args, List<uint32_t> literals) {
  return Fold(New(op, type, args, literals));
}

}  // namespace glsl_link::ir
