#pragma once

#include "linker/varyings/boundary.h"
#include "linker/varyings/uniform_values.h"

namespace glsl_link::linker::varyings {

// Needs: split varyings with their reads, and a simplified producer. Makes the later stage stop
// reading each lane that is a constant, a cheap expression of uniforms or never written, which
// counts as zero, or that equals another lane. Notes the varyings that are uniform. Returns whether
// the later stage changed.
bool ForwardKnownOutputs(Boundary& boundary, UniformMover::Reach reach);

}  // namespace glsl_link::linker::varyings
