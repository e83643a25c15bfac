// A bool is an integer inside a block. From SPIR-V 1.4 on, GlslangToSpv copies an array of them
// without converting it.
#pragma once

#include "ir/module.h"

namespace glsl_link::ir::glsl {

void ConvertBlockBools(Module& module);

}  // namespace glsl_link::ir::glsl
