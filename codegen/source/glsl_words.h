// The names that GLSL keeps for itself.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "ir/op.h"
#include "ir/source.h"

namespace glsl_link::codegen {

// Whether `version` reserves `word`, though an earlier version or the other family does not.
bool IsLaterKeyword(std::string_view word, ir::Version version);

// The keywords and built-in functions that a valid source may use as names, for lowering::IsListed.
std::string_view RiskyGlslNames();

// Of those that SPIRV-Cross may ask for in any version.
bool IsDesktopExtension(std::string_view extension);

// What follows "atomicCounter" in the function for an operation on a counter.
std::optional<std::string_view> CounterFunction(ir::Op op);

// What follows "atomic" in the function for an operation that floats have too.
std::optional<std::string_view> FloatAtomicFunction(ir::Op op);

// ARB_shader_ballot's expression for a built-in, or nothing.
std::string BallotBuiltIn(ir::BuiltIn built_in);

}  // namespace glsl_link::codegen
