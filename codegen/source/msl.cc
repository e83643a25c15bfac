#include "codegen/source/msl.h"

#include <fmt/core.h>

#include <map>
#include <spirv_cross/spirv_msl.hpp>
#include <string>
#include <utility>

#include "codegen/source/slot_plan.h"
#include "codegen/source/translator.h"

namespace glsl_link::codegen {
namespace {

using namespace ir;
using lowering::ResourceKind;
using MslTranslator = Translator<spirv_cross::CompilerMSL>;

constexpr uint32_t kBufferCount = 31;

std::string ArgumentTableOf(const PlannedResource& resource) {
  const bool is_buffer = !resource.kind || resource.kind == ResourceKind::kUniformBuffer ||
                         resource.kind == ResourceKind::kStorageBuffer ||
                         resource.kind == ResourceKind::kAccelerationStructure;
  return is_buffer ? "buffer" : resource.kind == ResourceKind::kSampler ? "sampler" : "texture";
}

void BindIndices(const SlotPlan& plan, MslTranslator& translator) {
  std::map<std::pair<uint32_t, uint32_t>, spirv_cross::MSLResourceBinding> bindings;
  for (const PlannedResource& resource : plan.resources) {
    const Placement& placement = resource.placement;
    const uint32_t set = placement.set.value_or(spirv_cross::kPushConstDescSet);
    const uint32_t number = placement.binding.value_or(spirv_cross::kPushConstBinding);
    spirv_cross::MSLResourceBinding& binding = bindings[{set, number}];
    binding.stage = translator.get_execution_model();
    binding.desc_set = set;
    binding.binding = number;
    const std::string& table = placement.space;
    (table == "buffer"    ? binding.msl_buffer
     : table == "texture" ? binding.msl_texture
                          : binding.msl_sampler) = placement.slot.value_or(0);
    if (placement.sampler_slot) binding.msl_sampler = *placement.sampler_slot;
  }
  for (const auto& [key, binding] : bindings) translator.add_msl_resource_binding(binding);
}

void EmitMslStage(const SlotPlan& plan, const Module& module, uint32_t helper_index,
                  const SourceTarget& target, const SourceOptions& options, TargetOutput& output,
                  Diagnostics& diagnostics) {
  MslTranslator translator(module, WriteSpirv(module, {.debug_info = options.debug_info}));
  spirv_cross::CompilerMSL::Options metal;
  metal.set_msl_version(static_cast<uint32_t>(target.version / 10),
                        static_cast<uint32_t>(target.version % 10));
  metal.texture_buffer_native = true;
  metal.buffer_size_buffer_index = helper_index;
  translator.set_msl_options(metal);
  BindIndices(plan, translator);
  std::string text = translator.Translate(target.name, diagnostics);
  AddPlacements(
      plan, module, [&](Value global) { return translator.NameOf(global); }, "attribute",
      output.placements);
  if (translator.needs_buffer_size_buffer()) {
    if (helper_index >= kBufferCount) {
      Refuse(diagnostics, module[module.entry].position, target.name,
             "length() of a runtime array, which needs a buffer after the last");
    }
    output.placements.push_back({.kind = Placement::Kind::kUniform,
                                 .name = "buffer sizes",
                                 .emitted_name = "spvBufferSizeConstants",
                                 .stage = module.stage,
                                 .space = "buffer",
                                 .slot = helper_index});
  }
  output.stages.push_back({.stage = module.stage,
                           .suffix = fmt::format(".{}.{}.metal", target.name, Suffix(module.stage)),
                           .bytes = std::move(text),
                           .entry_point = "main0"});
}

}  // namespace

TargetOutput EmitMsl(Program program, const SourceTarget& target, const SourceOptions& options,
                     Diagnostics& diagnostics) {
  TargetOutput output;
  std::optional<SlotPlan> plan = PlanSlots(std::move(program), target, options, diagnostics);
  if (!plan) return output;
  std::map<std::string, uint32_t> ends;
  AssignSlots(*plan, ArgumentTableOf, "sampler", ends);
  RefuseAliases(*plan, "buffer", target.name, diagnostics);
  CheckSlotLimits(*plan, {{"buffer", kBufferCount}, {"texture", 128}, {"sampler", 16}}, "sampler",
                  target.name, diagnostics);
  for (const LinkedStage& stage : plan->program.stages) {
    EmitMslStage(*plan, stage.module, ends["buffer"], target, options, output, diagnostics);
  }
  return output;
}

}  // namespace glsl_link::codegen
