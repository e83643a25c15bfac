// Where each temporary holds its registers: one interval of the code, without holes.
//
// Both sides of a divergent branch run, one after the other, so this is nearly exact for it, and
// it is right for scalars and vectors alike. A vector that is written in a loop and read after it
// needs no more: the lanes that have left are not written again.
#pragma once

#include <cstdint>
#include <vector>

#include "codegen/rdna/machine/machine.h"

namespace glsl_link::codegen::rdna {

// An instruction's time is its index in the code, plus one. Inputs are written at time 0.
struct Interval {
  static constexpr uint32_t kNever = ~0U;

  uint32_t start = kNever;  // Its first write.
  uint32_t end = 0;         // Its last access, or the end of a loop that it must outlast.
};

// By unit.
std::vector<Interval> FindIntervals(const Function& function);

// By time: how many units of `bank` are live just after it.
std::vector<uint32_t> FindPressure(const Function& function, const std::vector<Interval>& intervals,
                                   Bank bank);

}  // namespace glsl_link::codegen::rdna
