#include "codegen/rdna/scalarize/scalarize.h"

#include <fmt/core.h>

#include <algorithm>

#include "codegen/rdna/scalarize/bindings.h"
#include "codegen/rdna/scalarize/stages/stages.h"

namespace glsl_link::codegen::rdna {
namespace {

// The note's float mode rounds to the nearest, and keeps all denormals but those of 32 bits.
void RefuseOtherFloatModes(const ir::Module& module) {
  using enum ir::ExecutionMode;
  for (const ir::Mode& mode : module.modes) {
    const bool is_single = !mode.literals.empty() && mode.literals[0] == 32;
    if (mode.kind == RoundingModeRTZ || mode.kind == SignedZeroInfNanPreserve ||
        mode.kind == (is_single ? DenormPreserve : DenormFlushToZero)) {
      throw Unsupported{fmt::format("the mode {} {}", ir::Name(mode.kind), mode.literals[0]),
                        module[module.entry].position};
    }
  }
}

Modules SortModules(const ir::Program& program) {
  Modules modules;
  for (const ir::LinkedStage& linked : program.stages) {
    const ir::Module& module = linked.module;
    const ir::Position position = module[module.entry].position;
    if (module.stage == ir::Stage::kTask || module.stage == ir::Stage::kMesh)
      throw Unsupported{"mesh shading", position};
    if (module.FindMode(ir::ExecutionMode::Xfb) != nullptr)
      throw Unsupported{"transform feedback", position};
    RefuseOtherFloatModes(module);
    if (module.stage == ir::Stage::kVertex) modules.vertex = &module;
    if (module.stage == ir::Stage::kTessControl) modules.control = &module;
    if (module.stage == ir::Stage::kTessEvaluation) modules.evaluation = &module;
    if (module.stage == ir::Stage::kGeometry) modules.geometry = &module;
    if (module.stage == ir::Stage::kFragment) modules.fragment = &module;
    if (module.stage <= ir::Stage::kGeometry && modules.vertex == nullptr) {
      throw Unsupported{
          "a tessellation or geometry stage without the vertex stage that it merges with",
          position};
    }
  }
  if ((modules.control == nullptr) != (modules.evaluation == nullptr)) {
    const ir::Module& lone = modules.control != nullptr ? *modules.control : *modules.evaluation;
    throw Unsupported{"one tessellation stage without the other", lone[lone.entry].position};
  }
  return modules;
}

}  // namespace

std::vector<Shader> Scalarize(const ir::Program& program, PipelineState& state) {
  const Modules modules = SortModules(program);
  state.bindings = LayOutBindings(program);
  std::vector<Shader> shaders;
  const auto add = [&](HardwareStage stage) -> Shader& {
    Shader& shader = shaders.emplace_back();
    shader.stage = stage;
    shader.function.starts_without_lanes = stage <= HardwareStage::kGeometry;
    return shader;
  };
  if (modules.fragment != nullptr) BuildPixel(*modules.fragment, add(HardwareStage::kPixel), state);
  if (modules.control != nullptr) BuildHull(modules, add(HardwareStage::kHull), state);
  if (modules.vertex != nullptr)
    BuildPrimitiveShader(modules, add(HardwareStage::kGeometry), state);
  if (shaders.empty()) BuildCompute(program.stages[0].module, add(HardwareStage::kCompute), state);
  std::ranges::sort(shaders, {}, &Shader::stage);
  return shaders;
}

}  // namespace glsl_link::codegen::rdna
