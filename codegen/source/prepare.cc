#include "codegen/source/prepare.h"

#include <algorithm>
#include <vector>

#include "ir/builder.h"
#include "ir/walk.h"

namespace glsl_link::codegen {
namespace {

using namespace ir;

// Folding can make an index constant and out of range. That is undefined when it runs, but an error
// when it is compiled.
void KeepIndicesInRange(Module& module, const Instruction& chain) {
  Type type = module.PointeeOf(chain.args[0]);
  for (Value& index : chain.args.subspan(1)) {
    const auto constant = module.BitsOf(index);
    const uint32_t count = module.types.PartCount(type);
    const bool is_negative =
        module[module.TypeOf(index)].is_signed && constant > uint64_t{INT32_MAX};
    if (is_negative || (count != 0 && constant >= count)) index = module.Zero(module.TypeOf(index));
    type = module.types.Part(type, static_cast<uint32_t>(constant.value_or(0)));
  }
}

// Early SPIR-V selects a vector only by a vector, which would be written lane by lane.
void SelectByScalar(const Module& module, const Instruction& select) {
  const Instruction& condition = module[select.args[0]];
  if (condition.op != Op::CompositeConstruct) return;
  const Value first = condition.args[0];
  if (module[module.TypeOf(first)].is_bool() &&
      std::ranges::all_of(condition.args, [&](Value lane) { return lane == first; })) {
    select.args[0] = first;
  }
}

// `v.wxy[i]` looks its lane up in a table of uints, which GLSL 1.20 lacks.
void MakeSwizzleTablesSigned(Module& module) {
  std::vector<Value> lookups;
  ValueMap<bool> is_data(module.value_count());
  ForEachInstruction(module, [&](Value value) {
    const Instruction& user = module[value];
    const size_t data_count = IsAccessChain(user.op) || user.op == Op::VectorExtractDynamic ? 1
                              : user.op == Op::VectorInsertDynamic                          ? 2
                                                                   : user.args.size();
    for (const Value arg : user.args.first(data_count)) is_data[arg] = true;
    if (user.op == Op::VectorExtractDynamic && user.type == module.types.Uint() &&
        module[user.args[0]].op == Op::ConstantComposite) {
      lookups.push_back(value);
    }
  });
  for (const Value lookup : lookups) {
    if (is_data[lookup]) continue;
    const Type integer = module[lookup].type = module.types.Int();
    Value& table = module[lookup].args[0];
    std::vector<Value> lanes;
    for (const Value lane : module[table].args)
      lanes.push_back(module.Scalar(integer, module.BitsOf(lane).value_or(0)));
    table = module.Intern(Op::ConstantComposite,
                          module.types.Vector(integer, static_cast<uint32_t>(lanes.size())), lanes);
  }
}

// Before GLSL 4.40, one lane of an input cannot be interpolated alone.
void InterpolateWholeVector(Builder& builder, Value value) {
  Module& module = builder.module();
  std::vector<Value> args(module[value].args.begin(), module[value].args.end());
  const Value input = RootOf(module, args[0]);
  std::vector<Value> indices = IndicesOf(module, args[0]);
  if (indices.empty()) return;
  const Value lane = indices.back();
  indices.pop_back();
  args[0] = builder.AccessChain(input, indices);
  const Type vector = module.PointeeOf(args[0]);
  if (!module[vector].is_vector()) return;
  const Value whole = builder.Emit(module[value].op, vector, args);
  module.Replace(value,
                 builder.Emit(Op::VectorExtractDynamic, module.TypeOf(value), {whole, lane}));
}

}  // namespace

void PrepareForTranslation(Module& module) {
  MakeSwizzleTablesSigned(module);
  RewriteInstructions(module, [&](Value value, Builder& builder) {
    const Instruction& instruction = module[value];
    if (IsAccessChain(instruction.op)) KeepIndicesInRange(module, instruction);
    if (instruction.op == Op::Select) SelectByScalar(module, instruction);
    if (instruction.op >= Op::InterpolateAtCentroid && instruction.op <= Op::InterpolateAtOffset) {
      InterpolateWholeVector(builder, value);
    }
    return true;
  });
}

}  // namespace glsl_link::codegen
