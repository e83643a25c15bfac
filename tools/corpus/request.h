// From the words that worker.py sends to what the library takes.
#pragma once

#include "api/glsl_link.h"
#include "tools/corpus/serve.h"

namespace glsl_link::corpus {

// Each word is a file, or an option with its value joined to it: "-O2", "--dialect=opengl".
// Throws std::runtime_error for a bad option or file.
Request ReadRequest(const Words& words);

}  // namespace glsl_link::corpus
