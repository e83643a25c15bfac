#include "codegen/rdna/scalarize/bindings.h"

#include <algorithm>
#include <map>
#include <utility>

#include "codegen/rdna/scalarize/operations/translation.h"

namespace glsl_link::codegen::rdna {
namespace {

// What all the declarations of one binding ask for.
struct DeclaredBinding {
  uint32_t count = 1;  // 0 if unsized.
  bool has_image = false;
  bool has_sampler = false;

  uint32_t stride() const {
    if (!has_image) return kSmallDescriptorBytes;
    return kImageDescriptorBytes + (has_sampler ? kSmallDescriptorBytes : 0);
  }
};

using DeclaredBindings = std::map<std::pair<uint32_t, uint32_t>, DeclaredBinding>;

void DeclareBindings(const ir::Module& module, DeclaredBindings& bindings) {
  // Only an array's length is translated here, and that folds.
  Shader unused_shader;
  PipelineState unused_state;
  Builder build(unused_shader.function);
  Translation stage(build, module, unused_shader, unused_state);
  for (const ir::Value variable : module.globals) {
    const ir::Decorations& decorations = module.symbol(variable).decorations;
    const std::optional<uint32_t> number = decorations.Get(ir::Decoration::Binding);
    if (!number) continue;
    const uint32_t set = decorations.Get(ir::Decoration::DescriptorSet).value_or(0);
    build.position = module[variable].position;
    if (set >= kMaxSets) stage.Refuse("a descriptor set above 31");
    uint32_t count = 1;
    ir::Type type = module.PointeeOf(variable);
    for (; module[type].is_array(); type = module[type].element) count *= stage.PartCount(type);

    DeclaredBinding& known = bindings[{set, *number}];
    known.count = std::min(known.count, count) == 0 ? 0 : std::max(known.count, count);
    const bool is_combined = module[type].op == ir::Op::TypeSampledImage;
    const ir::TypeInfo& info = module[is_combined ? module[type].element : type];
    const bool is_image = info.op == ir::Op::TypeImage && info.image.dim != ir::Dim::Buffer;
    known.has_image |= is_image;
    known.has_sampler |= (is_image && is_combined) || info.op == ir::Op::TypeSampler;
  }
}

}  // namespace

std::vector<Binding> LayOutBindings(const ir::Program& program) {
  DeclaredBindings declared;
  for (const ir::LinkedStage& stage : program.stages) DeclareBindings(stage.module, declared);
  std::vector<Binding> bindings;
  for (const auto& [key, entry] : declared) {
    Binding binding{key.first, key.second, 0, entry.stride(), entry.count};
    if (!bindings.empty() && bindings.back().set == binding.set) {
      const Binding& last = bindings.back();
      binding.offset =
          last.offset + (last.count == 0 ? kSmallDescriptorBytes : last.stride * last.count);
    }
    bindings.push_back(binding);
  }
  return bindings;
}

}  // namespace glsl_link::codegen::rdna
