// Moves what globals hold into other variables, where the optimiser can see it.
#pragma once

#include <vector>

#include "ir/module.h"

namespace glsl_link::lowering {

// Needs: no calls. Makes each private variable a local of the entry point.
void LocalizePrivates(ir::Module& module);

// Whether each invocation of `stage` has outputs of its own.
bool OwnsOutputs(ir::Stage stage);

// In such a stage, turns the initial value that SPIR-V may give an output into a store. Blocks and
// built-ins keep theirs.
void StoreInitialOutputs(ir::Module& module);

// Needs: what InlineCalls leaves. Gives a local to each scalar or vector output, and to each
// varying that is read back, and writes the output once: at the end, or before each emitted vertex.
// Does nothing in a stage whose invocations share their outputs.
void ShadowOutputs(ir::Module& module);

// Replaces each of `inputs` with a private variable that holds zero.
void ZeroInputs(ir::Module& module, const std::vector<ir::Value>& inputs);

}  // namespace glsl_link::lowering
