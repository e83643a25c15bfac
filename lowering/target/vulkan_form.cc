#include "lowering/target/vulkan_form.h"

#include <utility>

#include "ir/pass_runner.h"
#include "lowering/optimize_stage.h"
#include "lowering/target/attributes.h"
#include "lowering/target/built_ins.h"
#include "lowering/target/descriptors.h"
#include "lowering/target/legacy_built_ins.h"
#include "lowering/target/rectangle_textures.h"
#include "lowering/target/resources.h"

namespace glsl_link::lowering {
namespace {

using namespace ir;

void RemoveUniformLocations(Module& module) {
  for (const Value global : module.globals) {
    if (ResourceKindOf(module, global))
      module.symbol(global).decorations.Remove(Decoration::Location);
  }
}

// A struct that held only samplers, and has lost them.
void RemoveEmptiedUniforms(Module& module) {
  std::erase_if(module.globals, [&](Value global) {
    return IsVariableIn(module, global, StorageClass::UniformConstant) &&
           module[module.InnermostOf(global)].is_struct();
  });
}

// OpenGL stands in for a missing control stage with state of the host's, which Vulkan lacks.
void RefuseMissingControlStage(const Program& program, Diagnostics& diagnostics) {
  for (size_t index = 1; index < program.stages.size(); ++index) {
    const Module& module = program.stages[index].module;
    if (module.stage != Stage::kTessEvaluation) continue;
    if (program.stages[index - 1].module.stage == Stage::kTessControl) continue;
    diagnostics.Error("stage-missing", module[module.entry].position,
                      "the tessellation evaluation stage needs a tessellation control stage, "
                      "which only desktop OpenGL does without");
  }
}

}  // namespace

std::optional<VulkanProgram> LowerToVulkan(Program program, const VulkanOptions& options,
                                           Diagnostics& diagnostics) {
  const size_t errors = diagnostics.error_count();
  Diagnostics unheard;
  Diagnostics& refusals = options.only_to_describe ? unheard : diagnostics;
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
    RefuseOverlappingAttributes(module, refusals);
  }
  RefuseMissingControlStage(program, refusals);
  if (from_opengl) ConvertLegacyBuiltIns(program, refusals);
  ConvertClipSpace(program, options.assumed_clip, options.target_clip,
                   /*has_coordinate_layouts=*/false, refusals);
  std::vector<DefaultUniform> default_uniforms = GatherDefaultBlock(program);
  for (LinkedStage& stage : program.stages) RemoveEmptiedUniforms(stage.module);
  if (diagnostics.error_count() != errors) return std::nullopt;
  return VulkanProgram{std::move(program), std::move(default_uniforms)};
}

}  // namespace glsl_link::lowering
