// Takes the varyings of a boundary apart, in both stages alike.
#pragma once

#include <string>
#include <vector>

#include "linker/varyings/boundary.h"

namespace glsl_link::linker::varyings {

// Flattens the blocks, and turns into zero each input that no output feeds.
void FlattenBoundary(Boundary& boundary);

// Needs: no calls. Splits each varying that is free to change into its locations, as far as only
// constants index it, and fills `varyings` with the pieces. Returns whether it split one.
bool SplitVaryings(Boundary& boundary, const std::vector<std::string>& keep);

}  // namespace glsl_link::linker::varyings
