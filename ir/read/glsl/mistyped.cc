#include "ir/read/glsl/mistyped.h"

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "ir/builder.h"
#include "ir/importer.h"
#include "ir/walk.h"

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

// Gives what is taken from the function's images the types that those now have.
void RetypeImages(Module& module, const Function& function) {
  ForEachInstruction(module, function.region, [&](Value value) {
    Instruction& instruction = module[value];
    if (instruction.op != Op::Load && !IsAccessChain(instruction.op)) return;
    Type type = module.PointeeOf(instruction.args[0]);
    if (module[module.types.WithoutArrays(type)].op != Op::TypeImage) return;
    for (size_t index = 1; index < instruction.args.size(); ++index) type = module[type].element;
    instruction.type = instruction.op == Op::Load
                           ? type
                           : module.types.Pointer(StorageClass::UniformConstant, type);
  });
}

FunctionId CopyWithParameters(Module& module, FunctionId original, const std::vector<Type>& types) {
  Importer importer(module, module);
  for (const FunctionId id : module.functions) {
    if (id != original) importer.Map(id, id);
  }
  const FunctionId copy = importer.Declare(original);
  importer.ImportBody(original, copy);
  for (size_t index = 0; index < types.size(); ++index)
    module[module[copy].region.parameters[index]].type = types[index];
  RetypeImages(module, module[copy]);
  return copy;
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

void SpecializeImageParameters(Module& module) {
  std::map<std::pair<FunctionId, std::vector<Type>>, FunctionId> copies;
  const auto type_of = [&](Value value) { return module.TypeOf(value); };
  // Each copy joins the list, and is looked at in its turn.
  for (size_t next = 0; next < module.functions.size(); ++next) {
    ForEachInstruction(module, module[module.functions[next]].region, [&](Value call) {
      if (module[call].op != Op::FunctionCall) return;
      const FunctionId callee = module.CalleeOf(call);
      const std::span<const Value> args = module[call].args;
      if (module[callee].is_import() ||
          std::ranges::equal(args, module[callee].region.parameters, {}, type_of, type_of))
        return;
      std::vector<Type> types(args.size());
      std::ranges::transform(args, types.begin(), type_of);
      FunctionId& copy = copies[{callee, types}];
      if (!copy) copy = CopyWithParameters(module, callee, types);
      module[call].literals[0] = copy.index;
    });
  }
}

}  // namespace glsl_link::ir::glsl
