#pragma once

#include <string>

namespace glsl_link {

// The ELF notes of the program or shared library that holds this code. Its build ID is among them,
// so they tell apart two builds of one version.
std::string BuildId();

}  // namespace glsl_link
