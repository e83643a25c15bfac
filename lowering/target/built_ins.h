// Ways to find built-in variables, and to change what passes through them.
#pragma once

#include <functional>
#include <optional>

#include "ir/builder.h"
#include "ir/module.h"

namespace glsl_link::lowering {

// A variable, or one member of a block such as gl_PerVertex.
struct Place {
  ir::Value variable;
  std::optional<uint32_t> member;

  explicit operator bool() const { return static_cast<bool>(variable); }
};

Place FindBuiltIn(const ir::Module& module, ir::BuiltIn built_in, ir::StorageClass storage);

// A variable for `built_in`, named "gl_" and SPIR-V's name for it. It is not in `globals`.
ir::Value NewBuiltIn(ir::Module& module, ir::BuiltIn built_in, ir::StorageClass storage,
                     ir::Type type);

// The input for `built_in`, declared as a `type` if the module lacks it.
ir::Value RequireInput(ir::Module& module, ir::BuiltIn built_in, ir::Type type);

using Adjust = std::function<ir::Value(ir::Builder&, ir::Value)>;

// Passes the whole of `input`, a scalar or a vector, through `adjust` wherever it is read.
void AdjustInput(ir::Module& module, ir::Value input, const Adjust& adjust);

// Passes `output` through `adjust` as each vertex leaves a vertex, tessellation evaluation or
// geometry stage. The stage's own code never sees the adjusted value.
void AdjustOutput(ir::Module& module, Place output, const Adjust& adjust);

// Gives a vertex stage's vertex and instance numbers in terms of the built-ins that `target` has.
// Vulkan counts instances from the draw's base instance, and OpenGL from zero.
void ConvertVertexNumbering(ir::Module& module, ir::Dialect target);

}  // namespace glsl_link::lowering
