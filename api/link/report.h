// The IR's diagnostics, which point into files, as the public ones, which stand alone.
#pragma once

#include <vector>

#include "api/glsl_link.h"
#include "ir/diagnostics.h"

namespace glsl_link {

// Applies -w and -Werror, and gives once what two stages or two targets both reported.
std::vector<Diagnostic> Report(const ir::Diagnostics& diagnostics, const Options& options = {});

}  // namespace glsl_link
