#pragma once

#include <cstdint>
#include <vector>

#include "codegen/rdna/machine/liveness.h"
#include "codegen/rdna/machine/machine.h"

namespace glsl_link::codegen::rdna {

// A temporary that must give up its registers after `time`.
struct Eviction {
  uint32_t temporary = 0;
  uint32_t time = 0;
};

// Copies each of them to a slot where it is written, and back to a new temporary where it is read
// after its eviction. A constant is made again instead. Returns how many dwords got slots.
uint32_t Spill(Function& function, const std::vector<Eviction>& evictions,
               const std::vector<Interval>& intervals);

}  // namespace glsl_link::codegen::rdna
