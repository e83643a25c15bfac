#pragma once

#include "ir/module.h"

namespace glsl_link::ir {

// Simplify takes composites apart one level at a time, so that the steps can be shared. Where one
// was not, this joins it to the next: two extractions become one, and an extraction from a load of
// read-only memory becomes a load of that part. Needs: no dead code.
void FuseExtractions(Module& module);

}  // namespace glsl_link::ir
