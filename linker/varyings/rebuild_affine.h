#pragma once

#include "linker/varyings/boundary.h"
#include "linker/varyings/uniform_values.h"

namespace glsl_link::linker::varyings {

// Needs: simplified stages. Where two or more lanes are cheap affine functions of one value, as a
// blur's taps are of its centre, passes that value alone and rebuilds them in the fragment stage.
// Returns whether it did.
bool RebuildAffineVaryings(Boundary& boundary, UniformMover::Reach reach);

}  // namespace glsl_link::linker::varyings
