// The schedule of the passes that work on one stage alone.
#pragma once

#include "ir/diagnostics.h"
#include "ir/module.h"
#include "ir/pass_runner.h"

namespace glsl_link::lowering {

// Leaves: one function, which returns only at its end; no private variable; as locals only arrays
// that are indexed at run time, and what an operation takes by pointer; nothing that folds or is
// dead. Inputs, outputs and resources stay as they are.
// Reports a stage that is too large once inlined, and returns false.
bool OptimizeStage(ir::Module& module, ir::PassRunner& runner, ir::Diagnostics& diagnostics);

// Folds and removes dead code, in a module that OptimizeStage has left and a pass has changed.
void CleanUpStage(ir::Module& module, ir::PassRunner& runner);

}  // namespace glsl_link::lowering
