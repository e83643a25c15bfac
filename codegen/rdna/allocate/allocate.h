// From temporaries to registers.
#pragma once

#include <cstdint>

#include "codegen/rdna/machine/abi.h"
#include "codegen/rdna/machine/hardware.h"

namespace glsl_link::codegen::rdna {

struct Allocation {
  uint32_t vgprs = 0;
  uint32_t sgprs = 0;
  uint32_t spilled_vgprs = 0;
  uint32_t spilled_sgprs = 0;
  uint32_t first_lane_vgpr = 0;     // Where spilled SGPRs lie.
  uint32_t first_scratch_slot = 0;  // Where spilled VGPRs lie, in bytes.
};

// Replaces every temporary with a register or a spill slot. Needs: LowerControlFlow and
// PlaceInputs. Throws Unsupported if the limits are too low.
Allocation AllocateRegisters(Shader& shader, RegisterLimits limits);

// Turns copies into moves, spills and reloads, and sets up scratch memory. Of the
// pseudo-operations it leaves only labels and fences.
void LowerCopies(Shader& shader, const Allocation& allocation);

}  // namespace glsl_link::codegen::rdna
