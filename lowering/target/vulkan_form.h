// A program in the form that Vulkan takes. SPIR-V for Vulkan, HLSL, MSL, machine code and the
// reflection all start from it.
#pragma once

#include <optional>
#include <vector>

#include "ir/diagnostics.h"
#include "ir/program.h"
#include "lowering/target/clip_space.h"
#include "lowering/target/default_block.h"

namespace glsl_link::lowering {

struct VulkanOptions {
  std::optional<ClipSpace> assumed_clip;  // By the shaders. Without one, positions pass through.
  ClipSpace target_clip = kVulkanClip;
  // The result is only for the reflection, so what Vulkan could not run is left out in silence.
  bool only_to_describe = false;
};

struct VulkanProgram {
  ir::Program program;
  std::vector<DefaultUniform> default_uniforms;
};

// Runs after linker::Optimize, and changes nothing in a Vulkan-dialect program without a clip
// space. Leaves, with every number chosen on declarations, so that none depends on the level:
//  - no loose uniform: all are in one std140 block, the same in every stage, with bools as uints
//    and with the samplers of a struct as variables of their own, such as "light.map";
//  - no atomic counter: each binding of them is a storage buffer;
//  - no legacy built-in: each is an ordinary input, output or uniform, under its own name;
//  - no rectangle texture, no VertexId or InstanceId, and no origin but OriginUpperLeft.
// Reports what Vulkan has no form for, and returns nothing.
std::optional<VulkanProgram> LowerToVulkan(ir::Program program, const VulkanOptions& options,
                                           ir::Diagnostics& diagnostics);

}  // namespace glsl_link::lowering
