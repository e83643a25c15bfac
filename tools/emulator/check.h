// Whether a program's gfx1030 code, in the emulator, gives what its SPIR-V gives on lavapipe.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "api/glsl_link.h"
#include "tools/emulator/object.h"
#include "tools/render/compare.h"
#include "tools/render/lavapipe.h"
#include "tools/render/serve.h"

namespace glsl_link::emulator {

struct CheckOptions {
  uint32_t scene_count = 2;
  uint32_t attempts = 1;  // At finding scenes in which the picture varies.
  // Without this, a program that derives levels of detail gets textures of one level, since Vulkan
  // lets devices approximate them.
  bool keeps_levels = false;
  render::Tolerance tolerance;
  std::function<void(const std::string& step)> announce = [](const std::string&) {};
  // Sees each ELF before it runs, and may plant a fault in it.
  std::function<void(Object&)> tamper = [](Object&) {};
};

// Runs the code as the request compiles it, and again under the lowest register limits.
render::Verdict CheckProgram(Request request, Linker& linker, render::Lavapipe& lavapipe,
                             const CheckOptions& options = {});

}  // namespace glsl_link::emulator
