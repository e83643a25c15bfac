#pragma once

#include "ir/module.h"

namespace glsl_link::codegen {

// For GLSL 1.10 and ESSL 1.00, where an array can be neither assigned nor constructed. Loads,
// stores and initialises each one element by element.
void ExpandArrayCopies(ir::Module& module);

// The same for storage buffers alone, whose arrays SPIRV-Cross copies wrongly in HLSL.
void ExpandBufferArrayCopies(ir::Module& module);

}  // namespace glsl_link::codegen
