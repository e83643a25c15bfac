#include "lowering/target/combine_samplers.h"

#include <map>
#include <tuple>
#include <utility>
#include <vector>

#include "ir/builder.h"
#include "ir/pass_runner.h"
#include "ir/walk.h"
#include "lowering/optimize_stage.h"
#include "lowering/redirect.h"
#include "lowering/target/resources.h"

namespace glsl_link::lowering {
namespace {

using namespace ir;

class SamplerCombiner {
 public:
  SamplerCombiner(Module& module, const ValueMap<bool>& separate, Diagnostics& diagnostics)
      : module_(module), separate_(separate), diagnostics_(diagnostics) {}

  ValueMap<CombinedSampler> Run() && {
    RewriteInstructions(module_, [&](Value value, Builder& builder) {
      const Instruction& instruction = module_[value];
      if (instruction.op == Op::CopyObject && VariableOf(instruction.args[0])) {
        module_.Replace(value, instruction.args[0]);
        return false;
      }
      if (IsAccessChain(instruction.op)) return !separate_[RootOf(module_, value)];
      if (VariableOf(value)) return false;
      if (instruction.op == Op::SampledImage && VariableOf(instruction.args[0])) {
        module_.Replace(value, LoadCombined(builder, instruction.args[0],
                                            SamplerOf(instruction.args[1]), instruction.type));
        return false;
      }
      for (Value& arg : instruction.args) {
        if (!VariableOf(arg)) continue;
        const Type image = module_.TypeOf(arg);
        const Type type = module_.types.Intern({.op = Op::TypeSampledImage, .element = image});
        arg = builder.Emit(Op::Image, image, {LoadCombined(builder, arg, {}, type)});
      }
      return true;
    });
    std::erase_if(module_.globals, [&](Value global) { return separate_[global]; });
    return std::move(samplers_);
  }

 private:
  // The separate texture or sampler that `value` loads, if it does.
  Value VariableOf(Value value) const {
    if (module_[value].op != Op::Load) return {};
    const Value root = RootOf(module_, module_[value].args[0]);
    return separate_[root] ? root : Value{};
  }

  CombinedSampler SamplerOf(Value load) {
    CombinedSampler sampler{VariableOf(load)};
    for (const Value index : IndicesOf(module_, module_[load].args[0])) {
      const auto element = module_.BitsOf(index);
      sampler.element = static_cast<uint32_t>(element.value_or(0));
      if (element) continue;
      diagnostics_.Error("target-feature", module_[load].position,
                         "OpenGL cannot choose a separate sampler at run time");
    }
    return sampler;
  }

  Value LoadCombined(Builder& builder, Value texture_load, CombinedSampler sampler, Type type) {
    const Value texture = VariableOf(texture_load);
    Value& combined = combined_[{texture, sampler.variable, sampler.element, type}];
    if (!combined) {
      combined = CopyVariable(module_, texture, StorageClass::UniformConstant,
                              module_.types.WithInnermost(module_.PointeeOf(texture), type));
      module_.globals.push_back(combined);
      samplers_[combined] = sampler;
    }
    return builder.Load(
        builder.AccessChain(combined, IndicesOf(module_, module_[texture_load].args[0])));
  }

  Module& module_;
  const ValueMap<bool>& separate_;
  Diagnostics& diagnostics_;
  std::map<std::tuple<Value, Value, uint32_t, Type>, Value> combined_;
  ValueMap<CombinedSampler> samplers_;
};

}  // namespace

ValueMap<CombinedSampler> CombineSamplers(Module& module, Diagnostics& diagnostics) {
  ValueMap<bool> separate;
  bool any = false;
  for (const Value global : module.globals) {
    const auto kind = ResourceKindOf(module, global);
    if (kind == ResourceKind::kSampledImage || kind == ResourceKind::kSampler) {
      separate[global] = any = true;
    }
  }
  PassRunner runner;
  // Which two meet shows only once the calls are gone.
  if (!any || (module.functions.size() > 1 && !OptimizeStage(module, runner, diagnostics))) {
    return ValueMap<CombinedSampler>();
  }
  return SamplerCombiner(module, separate, diagnostics).Run();
}

}  // namespace glsl_link::lowering
