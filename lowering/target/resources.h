// What the host binds or sets: the questions that every target asks about a global.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "ir/module.h"
#include "ir/program.h"

namespace glsl_link::lowering {

// Vulkan's descriptor types.
enum class ResourceKind : uint8_t {
  kUniformBuffer,
  kStorageBuffer,
  kCombinedImageSampler,
  kSampledImage,
  kSampler,
  kStorageImage,
  kUniformTexelBuffer,
  kStorageTexelBuffer,
  kInputAttachment,
  kAccelerationStructure,
};

// Nothing for all other globals, such as push constants, loose uniforms and atomic counters.
std::optional<ResourceKind> ResourceKindOf(const ir::Module& module, ir::Value global);

// The name that the host knows: a block's own, not that of its instance.
const std::string& HostName(const ir::Module& module, ir::Value global);

// Where the source declares it.
ir::Position PositionOf(const ir::Module& module, ir::Value global);

// The product of all dimensions: 1 for no array, 0 for a runtime array.
uint32_t ElementCount(const ir::Module& module, ir::Type type);

// The image of an image or a sampled image, or of an array of them. Else null.
const ir::TypeInfo* ImageOf(const ir::Module& module, ir::Type type);

// An input or output with a BuiltIn decoration, on itself or on its members.
bool IsBuiltIn(const ir::Module& module, ir::Value variable);

// One of OpenGL's built-ins that SPIR-V has no decoration for, such as gl_Color or gl_Fog.
bool IsLegacyBuiltIn(const ir::Module& module, ir::Value variable);

// The stage that feeds the rasteriser and transform feedback, or null.
const ir::LinkedStage* LastVertexStage(const ir::Program& program);
ir::LinkedStage* LastVertexStage(ir::Program& program);

}  // namespace glsl_link::lowering
