// Where GlslangToSpv leaves operands with the wrong types.
#pragma once

#include "ir/module.h"

namespace glsl_link::ir::glsl {

// A bool is an integer inside a block. From SPIR-V 1.4 on, GlslangToSpv copies an array of them
// without converting it.
void ConvertBlockBools(Module& module);

// A `writeonly` image parameter without a format takes an image with any, but in SPIR-V the format
// is part of the type. Such a call goes to a copy of the function that has the argument's type.
void SpecializeImageParameters(Module& module);

}  // namespace glsl_link::ir::glsl
