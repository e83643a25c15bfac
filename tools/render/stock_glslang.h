// The reference compiler: glslang through its public interface, one stage at a time.
#pragma once

#include "api/glsl_link.h"
#include "tools/render/lavapipe.h"
#include "tools/render/scene.h"

namespace glsl_link::render {

// The stages as glslang compiles them for Vulkan, neither optimised nor linked to each other.
// Where the sources give no binding or location, the scene's are used, and varyings are matched by
// name. A source without a stage is a library. Throws std::runtime_error if glslang refuses the
// program.
Modules CompileWithStockGlslang(const Request& request, const Scene& scene);

}  // namespace glsl_link::render
