// What glslang's constant folding lacks, or gets wrong.
#pragma once

#include <string_view>

#include "ir/read/glsl/glslang.h"

namespace glsl_link::ir::glsl {

// A constant, if `call` has constant arguments and is of a built-in function that glslang does not
// fold. Otherwise `call`.
glslang::TIntermTyped* FoldBuiltInCall(glslang::TIntermTyped* call, glslang::TIntermediate& tree);

// glslang folds `abs` and `sign` of any integer as if it had 32 bits. This corrects `result`.
void CorrectIntegerCall(std::string_view name, const TIntermNode& argument,
                        glslang::TIntermTyped& result);

// `result` is the constant that glslang has folded. It is wrong for `%` of integers that have not
// 32 bits, and for `==` and `!=` it has as many scalars as an operand.
glslang::TIntermTyped* CorrectBinaryConstant(glslang::TOperator op,
                                             const glslang::TIntermTyped& left,
                                             const glslang::TIntermTyped& right,
                                             glslang::TIntermTyped* result,
                                             const glslang::TIntermediate& tree);

// glslang folds floats of 16 and 32 bits as doubles, which gives results that no device would. This
// rounds `node` in place if it is such a constant, and returns it.
glslang::TIntermTyped* RoundToPrecision(glslang::TIntermTyped* node);
double RoundToHalf(double value);

}  // namespace glsl_link::ir::glsl
