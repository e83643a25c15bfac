// Ways through a module's regions, and the questions that many passes ask.
#pragma once

#include <vector>

#include "ir/module.h"

namespace glsl_link::ir {

// Calls `visit(value)` for each instruction in program order, a construct before its regions.
// `visit` may change instructions but not the regions that are being walked.
template <typename Visit>
void ForEachInstruction(const Module& module, const Region& region, const Visit& visit) {
  for (const Value value : region.body) {
    visit(value);
    if (!Is(module[value].op, kConstruct)) continue;
    for (const Region& nested : module.construct(value).regions) {
      ForEachInstruction(module, nested, visit);
    }
  }
}

template <typename Visit>
void ForEachInstruction(const Module& module, const Visit& visit) {
  for (const FunctionId id : module.functions) ForEachInstruction(module, module[id].region, visit);
}

inline bool IsAccessChain(Op op) { return op == Op::AccessChain || op == Op::InBoundsAccessChain; }

// The variable, parameter or buffer reference that `pointer` points into.
Value RootOf(const Module& module, Value pointer);

// The indices that lead from RootOf(pointer) to `pointer`.
std::vector<Value> IndicesOf(const Module& module, Value pointer);

// True for each value that is an argument of an instruction in a function.
ValueMap<bool> FindUsedValues(const Module& module);

// "shade" for "shade(vf3;vf3;".
std::string_view PlainName(const Function& function);

}  // namespace glsl_link::ir
