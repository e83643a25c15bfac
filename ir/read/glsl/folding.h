// The built-in functions that give a constant expression in GLSL, and that glslang does not fold.
#pragma once

#include "ir/read/glsl/glslang.h"

namespace glsl_link::ir::glsl {

// A constant, if `call` is of such a function and has constant arguments. Otherwise `call`.
glslang::TIntermTyped* FoldBuiltInCall(glslang::TIntermTyped* call,
                                       const glslang::TIntermediate& tree);

}  // namespace glsl_link::ir::glsl
