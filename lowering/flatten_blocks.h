#pragma once

#include "ir/module.h"

namespace glsl_link::lowering {

// Replaces each block of inputs, or of outputs, with one variable a member, named "Block.member"
// (a built-in keeps its own name). An array of blocks becomes an array of each member, with the
// same dimensions. Each variable has the member's decorations, the block's, and its own Location.
// An array of blocks keeps the locations that it had as a whole, member after member.
void FlattenBlocks(ir::Module& module, ir::StorageClass storage);

}  // namespace glsl_link::lowering
