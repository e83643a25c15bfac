// The passes that improve a function in SSA form, before its opcodes are final. ir/opt has already
// simplified the program: these remove what only shows once vectors, addresses and descriptors are
// taken apart. All but the first two need the banks that AnalyzeDivergence gives.
#pragma once

#include "codegen/rdna/machine/hardware.h"
#include "codegen/rdna/machine/machine.h"

namespace glsl_link::codegen::rdna {

// Removes the instructions, results and inputs that nothing needs, and the unread channels of
// loads. It may also follow Select.
void RemoveDeadCode(Function& function);

// Finds which values and constructs are divergent, and gives each temporary its bank: scalar where
// the value is uniform and the scalar unit can make it. Gives killed lanes a way out of loops.
void AnalyzeDivergence(Function& function);

// Fuses pairs of vector instructions: multiply-add, clamp, shift-add and the like.
void Combine(Function& function);

// Joins loads of neighbouring dwords into wide ones.
void MergeLoads(Function& function);

// Moves the scalar loads that are the same in every round out of loops, while SGPRs are plenty.
void HoistInvariants(Function& function, RegisterLimits limits);

// Reorders each straight run: first for fewer registers where that gains waves, then so that loads
// start early and together, as far as that loses none.
void Schedule(Function& function, RegisterLimits limits);

}  // namespace glsl_link::codegen::rdna
