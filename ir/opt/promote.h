#pragma once

#include "ir/module.h"

namespace glsl_link::ir {

// Needs: no calls. Leaves: no local of plain data that is only loaded and stored, and whose arrays
// and matrices only constants index. Returns whether there was one.
// Safe because a local whose address never escapes has no other reader.
bool PromoteLocals(Module& module);

}  // namespace glsl_link::ir
