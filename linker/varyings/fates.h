#pragma once

#include <vector>

#include "ir/program.h"
#include "linker/varyings/boundary.h"

namespace glsl_link::linker::varyings {

// Says in words what became of each varying, and why.
std::vector<ir::VaryingFate> DescribeFates(const Boundary& boundary);

}  // namespace glsl_link::linker::varyings
