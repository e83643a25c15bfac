#pragma once

#include "ir/diagnostics.h"
#include "ir/module.h"
#include "ir/source.h"

namespace glsl_link::codegen {

// Gives the module the SPIR-V version of `environment`, and the forms that the version asks for.
// Reports a feature that needs a later environment, and returns false.
bool FitEnvironment(ir::Module& module, ir::Environment environment, ir::Diagnostics& diagnostics);

}  // namespace glsl_link::codegen
