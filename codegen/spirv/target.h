// The spirv target: a whole program, fitted to its environment.
#pragma once

#include <optional>

#include "codegen/output.h"
#include "ir/diagnostics.h"
#include "ir/program.h"
#include "lowering/target/clip_space.h"
#include "lowering/target/vulkan_form.h"

namespace glsl_link::codegen {

struct SpirvOptions {
  bool debug_info = false;
  bool listing = false;
};

// For one of Vulkan's environments. `lowered` keeps its meaning, and may be reflected afterwards.
// A feature that needs a later environment is an error that names it.
std::optional<TargetOutput> EmitVulkanSpirv(lowering::VulkanProgram& lowered,
                                            ir::Environment environment,
                                            const SpirvOptions& options,
                                            ir::Diagnostics& diagnostics);

// For ARB_gl_spirv. `program` is as linker::Optimize left it.
std::optional<TargetOutput> EmitOpenGlSpirv(ir::Program program,
                                            std::optional<lowering::ClipSpace> assumed_clip,
                                            const SpirvOptions& options,
                                            ir::Diagnostics& diagnostics);

}  // namespace glsl_link::codegen
