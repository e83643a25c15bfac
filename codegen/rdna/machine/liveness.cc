#include "codegen/rdna/machine/liveness.h"

#include <algorithm>
#include <numeric>

namespace glsl_link::codegen::rdna {

std::vector<Interval> FindIntervals(const Function& function) {
  std::vector<uint32_t> loop_ends(function.constructs.size());
  for (uint32_t index = 0; index < function.code.size(); ++index) {
    const Instruction& instruction = *function.code[index];
    if (instruction.opcode == Opcode::end_loop) loop_ends[instruction.immediate] = index + 1;
  }

  std::vector<Interval> intervals(function.units.size());
  std::vector<Interval> loops;  // The open ones, outermost first.
  uint32_t time = 0;
  const auto touch = [&](Operand operand) {
    ForEachUnit(operand, [&](uint32_t unit) {
      Interval& interval = intervals[unit];
      interval.start = std::min(interval.start, time);
      const auto entered = std::ranges::find_if(
          loops, [&](const Interval& loop) { return loop.start > interval.start; });
      interval.end = std::max(interval.end, entered == loops.end() ? time : entered->end);
    });
  };
  for (const Input& input : function.inputs) touch(input.temporary);
  for (const Instruction* instruction : function.code) {
    ++time;
    std::ranges::for_each(instruction->operands, touch);
    touch(instruction->result);
    if (instruction->opcode == Opcode::edge) {
      std::ranges::for_each(function.constructs[instruction->immediate].results, touch);
    } else if (instruction->opcode == Opcode::begin_loop) {
      loops.push_back({time, loop_ends[instruction->immediate]});
    } else if (instruction->opcode == Opcode::end_loop) {
      loops.pop_back();
    }
  }
  return intervals;
}

std::vector<uint32_t> FindPressure(const Function& function, const std::vector<Interval>& intervals,
                                   Bank bank) {
  std::vector<uint32_t> pressure(function.code.size() + 1);
  for (size_t unit = 0; unit < intervals.size(); ++unit) {
    if (intervals[unit].start == Interval::kNever || function.units[unit].bank != bank) continue;
    ++pressure[intervals[unit].start];
    --pressure[intervals[unit].end];
  }
  std::partial_sum(pressure.begin(), pressure.end(), pressure.begin());
  return pressure;
}

}  // namespace glsl_link::codegen::rdna
