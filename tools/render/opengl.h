// The reference for what glslang cannot compile: Mesa compiles, links and draws them itself,
// through EGL.
#pragma once

#include <span>
#include <vector>

#include "api/glsl_link.h"
#include "tools/render/scene.h"

namespace glsl_link::render {

// Sets everything by name, as an application does, with the state that makes OpenGL's conventions
// Vulkan's. Fixed-function attributes and uniforms are renamed to ordinary ones, since a scene's
// values for them need not agree with each other. Throws std::runtime_error if Mesa refuses the
// program, or if it writes anything but its targets.
std::vector<Frame> RenderWithOpenGl(const Request& request, std::span<const Scene> scenes);

}  // namespace glsl_link::render
