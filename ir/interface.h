// How inputs and outputs lie in locations.
#pragma once

#include <string>

#include "ir/module.h"

namespace glsl_link::ir {

// Whether the variable's outermost dimension counts vertices or primitives, and so takes no
// locations.
bool IsArrayed(const Module& module, Value variable);

// The variable's type without that dimension.
Type PerVertexType(const Module& module, Value variable);

// Whether the variable, or the first member of its block, has `decoration`.
bool IsDecorated(const Module& module, Value variable, Decoration decoration);

// The length of an array; for a specialised one, its default length if that is a plain constant.
uint32_t DefaultLength(const Module& module, Type array);

// How many locations an input or output of `type` takes.
uint32_t LocationCount(const Module& module, Type type);

// As GLSL writes it: "vec3", "mat2x4[3]", "Light".
std::string GlslName(const Module& module, Type type);

}  // namespace glsl_link::ir
