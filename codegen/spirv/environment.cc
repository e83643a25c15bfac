#include "codegen/spirv/environment.h"

#include <fmt/core.h>

#include <array>
#include <string>
#include <string_view>
#include <utility>

#include "ir/storage_buffers.h"
#include "ir/walk.h"

namespace glsl_link::codegen {
namespace {

using namespace ir;

constexpr uint32_t kFirstVersionWithoutBufferBlock = 0x10400;

struct Need {
  Capability capability;
  std::string_view feature;
  Environment environment;
};

constexpr std::array<Need, 6> kNeeds = {{
    {Capability::MeshShadingEXT, "mesh shading", Environment::kVulkan12},
    {Capability::RayQueryKHR, "a ray query", Environment::kVulkan12},
    {Capability::WorkgroupMemoryExplicitLayoutKHR, "a shared block", Environment::kVulkan12},
    {Capability::ShaderViewportIndex, "gl_ViewportIndex in this stage", Environment::kVulkan12},
    {Capability::ShaderLayer, "gl_Layer in this stage", Environment::kVulkan12},
    {Capability::GroupNonUniform, "a subgroup operation", Environment::kVulkan11},
}};

std::string OptionFor(Environment environment) {
  return fmt::format("--target-env=vulkan1.{}", static_cast<int>(environment));
}

Position FirstUseOf(const Module& module, Capability capability) {
  const std::string_view prefix = capability == Capability::GroupNonUniform ? "GroupNonUniform"
                                  : capability == Capability::RayQueryKHR   ? "RayQuery"
                                                                            : "SetMeshOutputs";
  Position first;
  ForEachInstruction(module, [&](Value value) {
    if (!first && Name(module[value].op).starts_with(prefix)) first = module[value].position;
  });
  return first ? first : module[module.entry].position;
}

bool CheckEnvironment(const Module& module, Environment environment, Diagnostics& diagnostics) {
  const uint32_t version = SpirvVersion(environment);
  for (const Need& need : kNeeds) {
    if (!module.Has(need.capability) || SpirvVersion(need.environment) <= version) continue;
    diagnostics.Error("target-env", FirstUseOf(module, need.capability),
                      fmt::format("{} needs {}", need.feature, OptionFor(need.environment)));
    return false;
  }
  return true;
}

}  // namespace

bool FitEnvironment(Module& module, Environment environment, Diagnostics& diagnostics) {
  if (!CheckEnvironment(module, environment, diagnostics)) return false;
  module.spirv_version = SpirvVersion(environment);
  if (module.spirv_version >= kFirstVersionWithoutBufferBlock) UseStorageBufferClass(module);
  return true;
}

}  // namespace glsl_link::codegen
