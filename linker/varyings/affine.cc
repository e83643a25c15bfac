#include "linker/varyings/affine.h"

#include <algorithm>
#include <span>

#include "ir/interface.h"
#include "linker/varyings/slots.h"
#include "lowering/move_lanes.h"

namespace glsl_link::linker::varyings {

using namespace ir;

namespace {

bool IsAffineIn(const AffineStep& step) {
  const auto varies = [&](size_t operand) { return std::ranges::count(step.varying, operand) > 0; };
  const size_t half = step.operands.size() / 2;
  switch (step.op) {
    case Op::FMul:
    case Op::Dot:
      return std::ranges::none_of(step.varying,
                                  [&](size_t operand) { return varies(operand + half); });
    case Op::FDiv:
      return !varies(1);
    case Op::FMix:
      return !varies(2) || step.varying.size() == 1;
    default:
      return true;
  }
}

}  // namespace

std::optional<AffineStep> FindAffineStep(const Module& module, Lane lane, UniformMover& mover) {
  constexpr Op kOps[] = {Op::FAdd, Op::FSub, Op::FNegate, Op::FMul, Op::FDiv, Op::FMix, Op::Dot};
  const Instruction& instruction = module[lane.value];
  AffineStep step{instruction.op == Op::VectorTimesScalar ? Op::FMul : instruction.op};
  if (std::ranges::count(kOps, step.op) == 0 ||
      module[module.types.Lane(instruction.type)].bits != 32 ||
      (instruction.flags & (kPrecise | kInvariant)) != 0) {
    return std::nullopt;
  }
  for (const Value arg : instruction.args) {
    const uint32_t count = module.types.LaneCount(module.TypeOf(arg));
    for (uint32_t index = 0; index < count; ++index) {
      if (step.op != Op::Dot && count > 1 && index != lane.index) continue;
      const Lane operand = SourceOf(module, {arg, index});
      if (!operand.value) return std::nullopt;
      if (!mover.CanMove(operand)) step.varying.push_back(step.operands.size());
      step.operands.push_back(operand);
    }
  }
  return IsAffineIn(step) ? std::optional(step) : std::nullopt;
}

Value RepeatStep(const AffineStep& step, const std::vector<Value>& varying, UniformMover& mover,
                 Builder& builder) {
  Types& types = builder.module().types;
  std::vector<Value> args(step.operands.size());
  for (size_t index = 0; index < varying.size(); ++index)
    args[step.varying[index]] = varying[index];
  for (size_t index = 0; index < args.size(); ++index) {
    if (!args[index]) args[index] = mover.Move(step.operands[index], builder);
  }
  if (step.op != Op::Dot) return builder.Emit(step.op, types.Float(), args);
  const std::span<const Value> lanes = args;
  const size_t half = lanes.size() / 2;
  const Type vector = types.Vector(types.Float(), static_cast<uint32_t>(half));
  return builder.Emit(
      Op::Dot, types.Float(),
      {builder.Compose(vector, lanes.first(half)), builder.Compose(vector, lanes.last(half))});
}

bool AllowsMotion(const Boundary& boundary) {
  const Module& producer = boundary.producer;
  return boundary.consumer.stage == Stage::kFragment &&
         (producer.stage == Stage::kVertex || producer.stage == Stage::kTessEvaluation) &&
         producer[producer[producer.entry].region.exit()].op == Op::Return;
}

bool AllowsMotion(const Boundary& boundary, const Varying& varying) {
  if (!IsPlain(boundary, varying) || IsArrayed(boundary.consumer, varying.input)) return false;
  // Another value might not fit a varying of medium precision.
  const VaryingClass kind = ClassOf(boundary, varying);
  return boundary.producer[kind.lane].is_float() && boundary.producer[kind.lane].bits == 32 &&
         !kind.is_relaxed && (boundary.producer[varying.output].flags & kRelaxed) == 0 &&
         !IsDecorated(boundary.producer, varying.output, Decoration::Invariant);
}

Varying AddVarying(Boundary& boundary, const Varying& model, const std::string& name, Value value,
                   Builder& tail) {
  const auto add = [&](Module& module, Value like) {
    const Value variable = module.globals.emplace_back(lowering::AddVariableLike(module, like, 1));
    module.symbol(variable).name = name;
    module.symbol(variable).declaration = nullptr;
    return variable;
  };
  Varying added{add(boundary.producer, model.output), add(boundary.consumer, model.input)};
  added.has_movable_lanes = true;
  boundary.producer[added.output].position = DeclaredAt(boundary.producer, model.output);
  tail.Store(added.output, value);
  return added;
}

}  // namespace glsl_link::linker::varyings
