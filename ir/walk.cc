#include "ir/walk.h"

namespace glsl_link::ir {

Value RootOf(const Module& module, Value pointer) {
  pointer = module.Resolve(pointer);
  while (IsAccessChain(module[pointer].op)) pointer = module.Resolve(module[pointer].args[0]);
  return pointer;
}

std::vector<Value> IndicesOf(const Module& module, Value pointer) {
  const Instruction& chain = module[module.Resolve(pointer)];
  if (!IsAccessChain(chain.op)) return {};
  std::vector<Value> indices = IndicesOf(module, chain.args[0]);
  for (const Value index : chain.args.subspan(1)) indices.push_back(module.Resolve(index));
  return indices;
}

ValueMap<bool> FindUsedValues(const Module& module) {
  ValueMap<bool> used(module.value_count());
  ForEachInstruction(module, [&](Value value) {
    for (const Value arg : module[value].args) used[arg] = true;
  });
  return used;
}

std::string_view PlainName(const Function& function) {
  return std::string_view(function.name).substr(0, function.name.find('('));
}

}  // namespace glsl_link::ir
