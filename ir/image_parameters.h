#pragma once

#include "ir/module.h"

namespace glsl_link::ir {

// An image parameter has no format and takes an image with any, but in SPIR-V the format is part
// of the type. Such a call goes to a copy of the function that has the argument's type.
void SpecializeImageParameters(Module& module);

}  // namespace glsl_link::ir
