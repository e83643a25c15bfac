#pragma once

#include <map>
#include <string>

#include "ir/module.h"

namespace glsl_link::codegen {

// A stage that came as SPIR-V may have any names, or none. Gives its built-ins GLSL's names, and
// its other globals, structs and members identifiers. Adds to `given_names` the file's name for
// each new one of a global or a struct.
void NameForeignSymbols(ir::Module& module, std::map<std::string, std::string>& given_names);

}  // namespace glsl_link::codegen
