#pragma once

#include "linker/varyings/boundary.h"
#include "linker/varyings/uniform_values.h"

namespace glsl_link::linker::varyings {

// Needs: simplified stages. Where the fragment stage only wants affine combinations of some lanes,
// and there are fewer combinations than lanes, the earlier stage computes and passes those instead.
// Returns whether it did.
bool HoistAffineCode(Boundary& boundary, UniformMover::Reach reach);

}  // namespace glsl_link::linker::varyings
