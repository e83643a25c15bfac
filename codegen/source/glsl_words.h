// The names that GLSL keeps for itself.
#pragma once

#include <string_view>

#include "ir/source.h"

namespace glsl_link::codegen {

// Whether `version` reserves `word`, though an earlier version or the other family does not.
bool IsLaterKeyword(std::string_view word, ir::Version version);

// Those words, and the built-in functions of every version, for lowering::IsListed. Any other name
// that one version takes, all take.
std::string_view RiskyGlslNames();

}  // namespace glsl_link::codegen
