// The schedule of the passes that work on one stage alone.
#pragma once

#include "ir/diagnostics.h"
#include "ir/module.h"
#include "ir/opt/liveness.h"
#include "ir/pass_runner.h"

namespace glsl_link::lowering {

// Leaves: one function, which returns only at its end; no private variable that is written.
// Reports a stage that is too large once inlined, and returns false.
bool InlineStage(ir::Module& module, ir::PassRunner& runner, ir::Diagnostics& diagnostics);

// Needs: what InlineStage leaves. Leaves: as locals only arrays that are indexed at run time, and
// what an operation takes by pointer; as private variables only constant tables; nothing that folds
// or is dead. Inputs, outputs and resources stay as they are. Returns what is alive.
ir::Liveness SimplifyStage(ir::Module& module, ir::PassRunner& runner);

// The last touches to what SimplifyStage leaves, which another round would undo.
void FinishStage(ir::Module& module, ir::PassRunner& runner);

// SimplifyStage and FinishStage.
void CleanUpStage(ir::Module& module, ir::PassRunner& runner);

// InlineStage and CleanUpStage.
bool OptimizeStage(ir::Module& module, ir::PassRunner& runner, ir::Diagnostics& diagnostics);

}  // namespace glsl_link::lowering
