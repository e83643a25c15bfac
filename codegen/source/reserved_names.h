#pragma once

#include "ir/module.h"

namespace glsl_link::codegen {

// Puts an underscore after each name that HLSL or MSL reserves, or that would hide a function which
// the text may call. SPIRV-Cross knows only some of them.
void AvoidReservedNames(ir::Module& module);

}  // namespace glsl_link::codegen
