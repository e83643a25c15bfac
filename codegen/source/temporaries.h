#pragma once

#include <vector>

#include "ir/module.h"

namespace glsl_link::codegen {

// The values whose expressions would be written more than once, or inside a loop that they stand
// before. SPIRV-Cross gives each a variable, but finds them only by writing the whole text again.
std::vector<ir::Value> FindTemporaries(const ir::Module& module);

}  // namespace glsl_link::codegen
