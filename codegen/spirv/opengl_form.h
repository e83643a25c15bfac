// A program's uniforms as OpenGL has them. GLSL and SPIR-V for OpenGL both start from this.
#pragma once

#include <vector>

#include "codegen/output.h"
#include "ir/diagnostics.h"
#include "ir/program.h"

namespace glsl_link::codegen {

// A block, an opaque uniform or a loose one, with its variable in each stage that declares it.
// Stages that declare one of Vulkan's bindings differently give several, with one slot.
struct OpenGlUniform {
  struct Declaration {
    ir::Module* module;
    ir::Value variable;
  };

  Placement placement;  // Without its emitted name.
  std::vector<Declaration> declarations;
};

struct OpenGlOptions {
  bool has_uniform_blocks = true;  // If not, those of a Vulkan source become loose structs.
  // A loose bool becomes an int, which glUniform1i still sets, and each loose uniform keeps the
  // location that the link gave it.
  bool for_spirv = false;
};

// Leaves no descriptor set, push constant, or separate texture or sampler. A Vulkan source's
// resources get slots in order of set and binding, in each of OpenGL's spaces. An OpenGL source's
// keep the bindings and locations that it wrote.
std::vector<OpenGlUniform> LowerToOpenGl(ir::Program& program, const OpenGlOptions& options,
                                         ir::Diagnostics& diagnostics);

// Gives a binding or a location to each that has none, since SPIR-V has no names to ask by.
void NumberEveryUniform(std::vector<OpenGlUniform>& uniforms);

}  // namespace glsl_link::codegen
