#pragma once

#include <vector>

#include "api/glsl_link.h"
#include "tools/emulator/geometry.h"
#include "tools/render/lavapipe.h"

namespace glsl_link::emulator {

// Vulkan leaves the triangles inside a patch to the device. So that both sides draw the same ones,
// lavapipe's tessellator is run on the factors that the emulated code wrote.
std::vector<DomainPoint> TessellateWithLavapipe(const TessellatorInput& input, Linker& linker,
                                                render::Lavapipe& lavapipe);

}  // namespace glsl_link::emulator
