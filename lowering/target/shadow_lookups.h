#pragma once

#include "ir/module.h"

namespace glsl_link::lowering {

// shadow2D and its kin are comparisons whose type is vec4. SPIR-V has only the scalar, so this
// makes the vec4 as OpenGL's initial depth mode does: (r, r, r, 1).
void NarrowShadowLookups(ir::Module& module);

bool IsShadowLookup(ir::Op op);

}  // namespace glsl_link::lowering
