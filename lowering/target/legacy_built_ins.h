#pragma once

#include <string_view>

#include "ir/diagnostics.h"
#include "ir/program.h"

namespace glsl_link::lowering {

// Makes OpenGL's legacy attributes, varyings and fragment outputs ordinary ones, with locations,
// under their own names, and adds the code of fixed_function.h. gl_FragColor goes to as many draw
// buffers as the program's limits have. Narrows shadow lookups.
void ConvertLegacyBuiltIns(ir::Program& program, ir::Diagnostics& diagnostics);

// Renames the legacy variables, structs and members with WithoutReservedPrefix, but for the
// variables that are `kept`, a list as for IsListed.
void RenameLegacyBuiltIns(ir::Module& module, std::string_view kept);

}  // namespace glsl_link::lowering
