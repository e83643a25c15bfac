#include "ir/read/glsl/repair/block_bools.h"

#include <vector>

#include "ir/builder.h"

namespace glsl_link::ir::glsl {
namespace {

// An array of bools that is copied from one of integers.
bool IsCopyToBools(const Module& module, const Instruction& instruction) {
  if (instruction.op != Op::CopyLogical) return false;
  const auto is_of_bools = [&](Type type) {
    return module[module.types.Lane(module.types.WithoutArrays(type))].is_bool();
  };
  return is_of_bools(instruction.type) && !is_of_bools(module.TypeOf(instruction.args[0]));
}

Value ToBools(Builder& builder, Value integers, Type type) {
  Module& module = builder.module();
  if (!module[type].is_array())
    return builder.Emit(Op::INotEqual, type, {integers, module.Zero(module.TypeOf(integers))});
  std::vector<Value> elements(module.types.PartCount(type));
  for (uint32_t index = 0; index < elements.size(); ++index) {
    elements[index] = ToBools(builder, builder.Extract(integers, {index}), module[type].element);
  }
  return builder.Compose(type, elements);
}

}  // namespace

void ConvertBlockBools(Module& module) {
  bool any = false;
  for (Value value{1}; value.index < module.value_count() && !any; ++value.index)
    any = IsCopyToBools(module, module[value]);
  if (!any) return;
  RewriteInstructions(module, [&](Value value, Builder& builder) {
    const Instruction& instruction = module[value];
    if (IsCopyToBools(module, instruction))
      module.Replace(value, ToBools(builder, instruction.args[0], instruction.type));
    return true;
  });
}

}  // namespace glsl_link::ir::glsl
