// Compiles and links sources with the current OpenGL context.
#pragma once

#include <cstdint>
#include <string>

#include "api/glsl_link.h"
#include "tools/render/scene.h"

namespace glsl_link::render {

// Makes a compatibility context current on the first call. Throws std::runtime_error if it cannot.
void OpenContext();

// What the linked program calls a source's attribute or uniform.
std::string NameInProgram(const std::string& name);

// Gives attributes and outputs the scene's locations. Throws std::runtime_error if Mesa refuses.
void LinkOpenGlProgram(uint32_t program, const Request& request, const Scene& scene);

}  // namespace glsl_link::render
