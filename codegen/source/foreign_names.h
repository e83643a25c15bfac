#pragma once

#include "ir/module.h"

namespace glsl_link::codegen {

// A stage that came as SPIR-V may have any names, or none. Gives its built-ins GLSL's names, and
// its other globals, structs and members identifiers.
void NameForeignSymbols(ir::Module& module);

}  // namespace glsl_link::codegen
