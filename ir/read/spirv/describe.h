// Says in GLSL's terms what a module from another compiler declares, for the link rules.
#pragma once

#include <optional>
#include <set>
#include <string>

#include "ir/declarations.h"
#include "ir/module.h"

namespace glsl_link::ir::spirv {

using LinkageNames = std::set<std::string, std::less<>>;  // What it imports or exports.

// A private variable without linkage is left out, and a function without linkage has no name.
// Fails if the types, written out, would be too large.
std::optional<Declarations> Describe(const Module& module, const LinkageNames& linkage,
                                     Position position);

}  // namespace glsl_link::ir::spirv
