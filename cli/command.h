#pragma once

#include "api/glsl_link.h"
#include "cli/arguments.h"
#include "cli/console.h"

namespace glsl_link::cli {

// Links the program or the batch, and writes the outputs. With --watch it returns only when it can
// no longer print.
Status RunCommand(const Arguments& arguments, Console& console);

}  // namespace glsl_link::cli
