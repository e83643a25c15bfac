// Runs a gfx1030 ELF on a scene, as the hardware and a host that follows docs/rdna.md would.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "tools/emulator/geometry.h"
#include "tools/emulator/object.h"
#include "tools/render/scene.h"

namespace glsl_link::emulator {

struct Emulation {
  render::Frame frame;
  // By output and word: what Vulkan leaves open. That is pixels on an edge, those behind an
  // undefined derivative, and the channels that a fragment does not write.
  std::map<std::string, std::vector<bool>> unspecified;
};

// `memory` holds what buffer references point at. Throws Fault.
Emulation Emulate(const Object& object, const render::Scene& scene, const Tessellator& tessellator,
                  Memory memory = {});

}  // namespace glsl_link::emulator
