#pragma once

#include "ir/module.h"

namespace glsl_link::ir {

// Needs: no calls. One sweep over the entry point: folds constants, identities, composites and
// branches; shares equal values; forwards stores to loads; turns small ifs into selects.
// Leaves dead code behind.
void Simplify(Module& module);

}  // namespace glsl_link::ir
