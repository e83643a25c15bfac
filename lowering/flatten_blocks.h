#pragma once

#include <vector>

#include "ir/module.h"

namespace glsl_link::lowering {

// Replaces each block of inputs, or of outputs, with one variable a member, named "Block.member"
// (a built-in keeps its own name). An array of blocks becomes an array of each member, with the
// same dimensions. Each variable has the member's decorations, the block's, and its own Location.
// An array of blocks keeps the locations that it had as a whole, member after member.
void FlattenBlocks(ir::Module& module, ir::StorageClass storage);

// The same for some of them. A built-in member that nothing uses or captures is left out.
void FlattenBlocks(ir::Module& module, const std::vector<ir::Value>& blocks);

}  // namespace glsl_link::lowering
