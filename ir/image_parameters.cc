#include "ir/image_parameters.h"

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "ir/importer.h"
#include "ir/walk.h"

namespace glsl_link::ir {
namespace {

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

}  // namespace glsl_link::ir
