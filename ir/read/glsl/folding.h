// What glslang's constant folding lacks.
#pragma once

#include "ir/read/glsl/glslang.h"

namespace glsl_link::ir::glsl {

// A constant, if `call` has constant arguments and is of a built-in function that glslang does not
// fold. Otherwise `call`.
glslang::TIntermTyped* FoldBuiltInCall(glslang::TIntermTyped* call,
                                       const glslang::TIntermediate& tree);

// glslang folds floats as doubles, which gives results that no device would. This rounds `node` in
// place if it is such a constant, and returns it. It may be null.
glslang::TIntermTyped* RoundToFloat(glslang::TIntermTyped* node);

}  // namespace glsl_link::ir::glsl
