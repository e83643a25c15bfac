#include "lowering/vulkan_form.h"

#include <fmt/core.h>

#include <map>
#include <utility>

#include "ir/interface.h"
#include "ir/pass_runner.h"
#include "ir/walk.h"
#include "lowering/built_ins.h"
#include "lowering/descriptors.h"
#include "lowering/legacy_built_ins.h"
#include "lowering/optimize_stage.h"
#include "lowering/rectangle_textures.h"
#include "lowering/resources.h"

namespace glsl_link::lowering {
namespace {

using namespace ir;

void RemoveUniformLocations(Module& module) {
  for (const Value global : module.globals) {
    if (ResourceKindOf(module, global))
      module.symbol(global).decorations.Remove(Decoration::Location);
  }
}

// Desktop OpenGL lets attributes share a location, and counts only one for a dvec4.
void RefuseOverlappingAttributes(const Module& module, Diagnostics& diagnostics) {
  const ValueMap<bool> used = FindUsedValues(module);
  std::map<std::pair<uint32_t, uint32_t>, Value> owners;  // By location and first component.
  for (const Value global : module.globals) {
    if (!used[global] || !IsVariableIn(module, global, StorageClass::Input)) continue;
    const Symbol& symbol = module.symbol(global);
    const auto location = symbol.decorations.Get(Decoration::Location);
    const uint32_t component = symbol.decorations.Get(Decoration::Component).value_or(0);
    const uint32_t count = location ? LocationCount(module, module.PointeeOf(global)) : 0;
    for (uint32_t index = 0; index < count; ++index) {
      const auto [owner, is_free] = owners.try_emplace({*location + index, component}, global);
      if (is_free) continue;
      diagnostics
          .Error("attribute-overlap", PositionOf(module, global),
                 fmt::format("attributes '{}' and '{}' share location {}, which only OpenGL allows",
                             symbol.name, module.symbol(owner->second).name, *location + index))
          .AddNote(PositionOf(module, owner->second), "the other is declared here");
      break;
    }
  }
}

// A struct that held only samplers, and has lost them.
void RemoveEmptiedUniforms(Module& module) {
  std::erase_if(module.globals, [&](Value global) {
    return IsVariableIn(module, global, StorageClass::UniformConstant) &&
           module[module.types.WithoutArrays(module.PointeeOf(global))].is_struct();
  });
}

}  // namespace

std::optional<VulkanProgram> LowerToVulkan(Program program, const VulkanOptions& options,
                                           Diagnostics& diagnostics) {
  const size_t errors = diagnostics.error_count();
  const bool from_opengl = program.dialect == Dialect::kOpenGl;
  for (LinkedStage& stage : program.stages) {
    Module& module = stage.module;
    PassRunner runner;
    if (PassesOpaqueAggregates(module) && !OptimizeStage(module, runner, diagnostics)) {
      return std::nullopt;
    }
    FlattenDescriptors(module);
    ConvertRectangleTextures(module);
    if (!from_opengl) continue;
    GatherAtomicCounters(module);
    RemoveUniformLocations(module);
    if (module.stage != Stage::kVertex) continue;
    ConvertVertexNumbering(module, Dialect::kVulkan);
    RefuseOverlappingAttributes(module, diagnostics);
  }
  if (from_opengl) ConvertLegacyBuiltIns(program, diagnostics);
  ConvertClipSpace(program, options.assumed_clip, options.target_clip,
                   /*has_coordinate_layouts=*/false, diagnostics);
  std::vector<DefaultUniform> default_uniforms = GatherDefaultBlock(program);
  for (LinkedStage& stage : program.stages) RemoveEmptiedUniforms(stage.module);
  if (diagnostics.error_count() != errors) return std::nullopt;
  return VulkanProgram{std::move(program), std::move(default_uniforms)};
}

}  // namespace glsl_link::lowering
