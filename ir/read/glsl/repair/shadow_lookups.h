// shadow2D and its kin give a vec4, which the texture's depth mode makes from the comparison.
// GlslangToSpv copies the comparison into all four lanes, and a source could write that too. So
// such a call is marked in the tree, and in the IR it becomes a comparison whose type is vec4.
#pragma once

#include "ir/module.h"
#include "ir/read/glsl/glslang.h"

namespace glsl_link::ir::glsl {

// Any other call is returned as it is.
glslang::TIntermTyped* MarkShadowLookup(glslang::TIntermTyped* call, glslang::TIntermediate& tree);

void WidenShadowLookups(Module& module);

}  // namespace glsl_link::ir::glsl
