#pragma once

#include "linker/varyings/boundary.h"
#include "linker/varyings/slots.h"

namespace glsl_link::linker::varyings {

struct Packing {
  bool has_moved_lanes = false;  // Both stages then want simplifying.
  LaneNames names;               // Of the outputs that it made.
};

// Needs: what PruneDeadVaryings leaves. Removes the variables that are not needed, and puts the
// needed lanes of each class into as few vectors as hold them, at the lowest free locations. With
// `may_flatten`, a uniform varying becomes flat unless that takes another slot.
// Patches and vertices get different locations, unless together they have more than `limit` slots.
Packing PackVaryings(Boundary& boundary, bool may_flatten, uint32_t limit);

}  // namespace glsl_link::linker::varyings
