// Whether a program draws the same before and after glsl-link.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "api/glsl_link.h"
#include "tools/render/compare.h"
#include "tools/render/lavapipe.h"
#include "tools/render/serve.h"

namespace glsl_link::render {

struct CheckOptions {
  uint32_t scene_count = 4;
  uint32_t spare_scene_count = 0;  // A larger number, for when none of those varies.
  SceneOptions scene;              // Each further scene takes the next seed.
  Tolerance tolerance;
  // Where a scene differs, leaves out the channels in which the program proves to be undefined.
  bool may_be_undefined = false;
  std::function<void(const std::string& step)> announce = [](const std::string&) {};
  // Sees what each level has emitted, and may plant a fault in it.
  std::function<void(int level, Modules&)> tamper = [](int, Modules&) {};
};

// Compares -O0, -O1 and -O2 with the first reference that can run the program: stock glslang's
// stages on lavapipe; Mesa's OpenGL; else -O0 itself.
Verdict CheckProgram(Request request, Linker& linker, Lavapipe& lavapipe,
                     const CheckOptions& options = {});

// The SPIR-V of a link.
Modules ModulesOf(const Result& result);

}  // namespace glsl_link::render
