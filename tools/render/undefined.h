// Shows where a program's result is not defined. Seeded values may take a real program down paths
// that its host never would, and two correct compilers then need not agree.
#pragma once

#include "tools/render/lavapipe.h"

namespace glsl_link::render {

// The same program, except that variables start with a marked value and indexes are clamped. If it
// draws something else, the program reads what it has not written, or past the end of an array.
Modules DisturbUndefinedValues(const Modules& modules);

}  // namespace glsl_link::render
