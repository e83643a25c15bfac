// The last changes to code whose operands are registers, in the order of these passes.
#pragma once

#include "codegen/rdna/machine/machine.h"

namespace glsl_link::codegen::rdna {

// Removes the branches and the changes of exec that do nothing.
void TidyBranches(Function& function);

// Picks each instruction's shortest encoding.
void Shorten(Function& function);

// Waits for each load before its result is touched, and for each export before its sources change.
// Turns fences into waits, and marks runs of loads as clauses.
void InsertWaits(Function& function);

// In long code, gives the branches that may not reach their labels others to hop by.
void AddIslands(Function& function);

}  // namespace glsl_link::codegen::rdna
