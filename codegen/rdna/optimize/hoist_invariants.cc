// A scalar load in a loop stalls every round. The ABI lets one run where the source would not have
// reached it, as long as its offset is a constant.
#include <algorithm>

#include "codegen/rdna/machine/liveness.h"
#include "codegen/rdna/optimize/optimize.h"

namespace glsl_link::codegen::rdna {

void HoistInvariants(Function& function, RegisterLimits limits) {
  constexpr uint32_t kSgprsLeftFree = 40;
  if (std::ranges::count(function.constructs, Opcode::begin_loop, &Construct::kind) == 0) return;
  std::vector<Interval> intervals = FindIntervals(function);
  const std::vector<uint32_t> pressure = FindPressure(function, intervals, Bank::kScalar);
  Code& code = function.code;
  for (uint32_t first = 0; first < code.size(); ++first) {
    const Instruction& block = *code[first];
    if (block.opcode != Opcode::begin_block || !function.constructs[block.immediate].holds_loop)
      continue;
    uint32_t last = first;
    while (code[last]->opcode != Opcode::end || code[last]->immediate != block.immediate) ++last;
    uint32_t taken = kSgprsLeftFree + *std::max_element(&pressure[first], &pressure[last]);

    const auto is_invariant = [&](const Instruction& load) {
      return load.opcode == Opcode::load && !function.IsVector(load.result) &&
             !load.operands[kOffset] && intervals[load.operands[kBase].value].start <= first &&
             taken + load.result.size <= limits.sgprs;
    };
    Code hoisted;
    Code staying;
    for (Instruction* instruction : std::span(code).subspan(first, last - first)) {
      const bool moves = is_invariant(*instruction);
      (moves ? hoisted : staying).push_back(instruction);
      if (!moves) continue;
      taken += instruction->result.size;
      ForEachUnit(instruction->result, [&](uint32_t unit) { intervals[unit].start = first; });
    }
    std::ranges::copy(staying, std::ranges::copy(hoisted, code.begin() + first).out);
    first = last;
  }
}

}  // namespace glsl_link::codegen::rdna
