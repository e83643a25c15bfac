#pragma once

#include <string>
#include <vector>

#include "ir/program.h"

namespace glsl_link::lowering {

inline constexpr char kDefaultBlockName[] = "DefaultUniforms";

// A loose uniform, which has become a member of the default block.
struct DefaultUniform {
  std::string name;
  const ir::Global* declaration = nullptr;  // Null for the height of the framebuffer.
  bool used = false;
};

// Needs: no sampler or image that is reached through a struct.
// Moves the loose uniforms into one std140 block, at the offsets and the binding of the program's
// layout. Each stage's block has the members that the stage declares.
std::vector<DefaultUniform> GatherDefaultBlock(ir::Program& program);

}  // namespace glsl_link::lowering
