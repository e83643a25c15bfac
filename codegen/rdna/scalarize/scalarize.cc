#include "codegen/rdna/scalarize/scalarize.h"

#include <algorithm>
#include <map>

#include "codegen/rdna/scalarize/stages/stages.h"
#include "ir/interface.h"

namespace glsl_link::codegen::rdna {
namespace {

uint32_t DescriptorBytes(const ir::Module& module, ir::Type type) {
  const bool is_combined = module[type].op == ir::Op::TypeSampledImage;
  const ir::TypeInfo& info = module[is_combined ? module[type].element : type];
  if (info.op != ir::Op::TypeImage || info.image.dim == ir::Dim::Buffer)
    return kSmallDescriptorBytes;
  return kImageDescriptorBytes + (is_combined ? kSmallDescriptorBytes : 0);
}

struct DeclaredBinding {
  Binding binding;
  ir::Position position;
};

void DeclareBindings(const ir::Module& module, PipelineState& state,
                     std::map<std::pair<uint32_t, uint32_t>, DeclaredBinding>& bindings) {
  // Only an array's length is translated here, and that folds.
  Shader unused;
  Builder build(unused.function);
  Translation stage(build, module, unused, state);
  for (const ir::Value variable : module.globals) {
    const ir::Decorations& decorations = module.symbol(variable).decorations;
    const std::optional<uint32_t> number = decorations.Get(ir::Decoration::Binding);
    if (!number) continue;
    Binding binding{decorations.Get(ir::Decoration::DescriptorSet).value_or(0), *number, 0, 0, 1};
    build.position = module[variable].position;
    if (binding.set >= kMaxSets) stage.Refuse("a descriptor set above 31");
    ir::Type type = module.PointeeOf(variable);
    for (; module[type].is_array(); type = module[type].element)
      binding.count *= stage.PartCount(type);
    binding.stride = DescriptorBytes(module, type);
    Binding& known =
        bindings.try_emplace({binding.set, *number}, DeclaredBinding{binding, build.position})
            .first->second.binding;
    known.stride = std::max(known.stride, binding.stride);
    known.count =
        std::min(known.count, binding.count) == 0 ? 0 : std::max(known.count, binding.count);
  }
}

// Each set's bindings follow each other in its table, in the order of their numbers.
void LayOutBindings(const ir::Program& program, PipelineState& state) {
  std::map<std::pair<uint32_t, uint32_t>, DeclaredBinding> declared;
  for (const ir::LinkedStage& stage : program.stages)
    DeclareBindings(stage.module, state, declared);
  for (auto& [key, entry] : declared) {
    if (!state.bindings.empty() && state.bindings.back().set == entry.binding.set) {
      const Binding& last = state.bindings.back();
      if (last.count == 0)
        throw Unsupported{"a binding after an unsized array in its set", entry.position};
      entry.binding.offset = last.offset + last.stride * last.count;
    }
    state.bindings.push_back(entry.binding);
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
  LayOutBindings(program, state);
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
