// Compiles and links sources with the current OpenGL context.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "api/glsl_link.h"
#include "tools/render/scene.h"

namespace glsl_link::render {

// Makes a compatibility context current on the first call. Throws std::runtime_error if it cannot.
void OpenContext();

// What the linked program calls a source's attribute or uniform.
std::string NameInProgram(const std::string& name);

// Gives attributes and outputs the scene's locations. Throws std::runtime_error if Mesa refuses.
void LinkOpenGlProgram(uint32_t program, const Request& request, const Scene& scene);

// What the linked `program` calls each descriptor, such as "lights[1].maps[0]": the reflection has
// one array in place of nested ones. The name of an inactive one is empty.
std::vector<std::string> NamesOfElements(uint32_t program, const Resource& resource);

}  // namespace glsl_link::render
