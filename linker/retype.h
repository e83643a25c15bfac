// Mends code where two files gave one thing different types: an array that one sizes and the other
// does not, a built-in block of two versions, a call that needs a conversion.
#pragma once

#include <span>

#include "ir/builder.h"
#include "ir/declarations.h"
#include "ir/module.h"

namespace glsl_link::linker {

// Replaces what lies under all the dimensions of `type`.
ir::Type WithInnermost(ir::Module& module, ir::Type type, ir::Type innermost);

// `type` with what merging added to `declared`: the lengths of its outermost dimension and of its
// members', and the invariance of built-in members.
ir::Type AsDeclared(ir::Module& module, ir::Type type, const ir::DeclaredType& declared);

// `type`, a block or an array of blocks, with the members and the decorations that `other` adds.
ir::Type UniteBlocks(ir::Module& module, ir::Type type, ir::Type other);

// By GLSL's implicit conversions, or part by part.
ir::Value Convert(ir::Builder& builder, ir::Value value, ir::Type type);

struct Redirection {
  ir::Value from;
  ir::Value to;  // A variable of a like type, or a block that has `from` as a member.
};

// Leaves no use of a `from`.
void RedirectVariables(ir::Module& module, std::span<const Redirection> redirections);

}  // namespace glsl_link::linker
