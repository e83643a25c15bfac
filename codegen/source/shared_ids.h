#pragma once

#include <string_view>

#include "ir/diagnostics.h"
#include "ir/module.h"

namespace glsl_link::codegen {

// A workgroup size and a constant may have one specialisation id, but in text an id is one macro or
// one function constant. Makes the constant follow the size, or reports that their defaults differ.
void MergeSharedIds(ir::Module& module, std::string_view target, ir::Diagnostics& diagnostics);

}  // namespace glsl_link::codegen
