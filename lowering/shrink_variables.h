#pragma once

#include "ir/module.h"
#include "ir/opt/liveness.h"

namespace glsl_link::lowering {

// Needs: no calls and no dead code. Cuts the vectors in each local or shared array down to the
// lanes that are read, and a shared array that only constants index down to the last element that
// is used. Returns whether one shrank.
bool ShrinkVariables(ir::Module& module, const ir::Liveness& liveness);

}  // namespace glsl_link::lowering
