// The one type of a global that two files see differently: an array that one sizes and the other
// does not, or a built-in block of two versions.
#pragma once

#include "ir/module.h"
#include "linker/scope/scope.h"

namespace glsl_link::linker {

// `type` with what merging added to `global`: the lengths of its outermost dimension and of its
// members', the offsets that follow from those, and the invariance of built-in members.
ir::Type AsDeclared(ir::Module& module, ir::Type type, const StageGlobal& global);

// `type`, a block or an array of blocks, with the members and the decorations that `other` adds.
ir::Type UniteBlocks(ir::Module& module, ir::Type type, ir::Type other);

}  // namespace glsl_link::linker
