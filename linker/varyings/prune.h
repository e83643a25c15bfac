#pragma once

#include <span>

#include "linker/varyings/boundary.h"

namespace glsl_link::linker::varyings {

// Needs: simplified stages, and their reads. From the last stage to the first, finds the lanes of
// each varying that are needed, and removes the code that only computes others. The variables stay.
void PruneDeadVaryings(std::span<Boundary> boundaries);

}  // namespace glsl_link::linker::varyings
