#include "codegen/source/hlsl.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <spirv_cross/spirv_hlsl.hpp>
#include <string>
#include <utility>

#include "codegen/source/array_copies.h"
#include "codegen/source/hlsl_forms.h"
#include "codegen/source/hlsl_packing.h"
#include "codegen/source/image_operations.h"
#include "codegen/source/slot_plan.h"
#include "codegen/source/translator.h"
#include "ir/interface.h"

namespace glsl_link::codegen {
namespace {

using namespace ir;
using lowering::ResourceKind;
using HlslTranslator = Translator<spirv_cross::CompilerHLSL>;

constexpr uint32_t kHelperSet = ~1U;           // A descriptor set for what SPIRV-Cross adds.
constexpr uint32_t kConstantBufferCount = 14;  // In Direct3D 11.

std::string RegisterClassOf(const PlannedResource& resource) {
  if (!resource.kind || resource.kind == ResourceKind::kUniformBuffer) return "b";
  if (resource.kind == ResourceKind::kSampler) return "s";
  const bool is_unordered = resource.kind == ResourceKind::kStorageImage ||
                            resource.kind == ResourceKind::kStorageTexelBuffer ||
                            (resource.kind == ResourceKind::kStorageBuffer && !resource.read_only);
  return is_unordered ? "u" : "t";
}

uint32_t RenderTargetCount(const Module& module) {
  uint32_t count = 0;
  for (const Value global : module.globals) {
    if (module.stage != Stage::kFragment || !IsVariableIn(module, global, StorageClass::Output))
      continue;
    if (const auto location = module.symbol(global).decorations.Get(Decoration::Location)) {
      count = std::max(count, *location + LocationCount(module, module.PointeeOf(global)));
    }
  }
  return count;
}

void BindRegisters(const SlotPlan& plan, HlslTranslator& translator) {
  std::map<std::pair<uint32_t, uint32_t>, spirv_cross::HLSLResourceBinding> bindings;
  for (const PlannedResource& resource : plan.resources) {
    const Placement& placement = resource.placement;
    const uint32_t set =
        placement.set.value_or(spirv_cross::ResourceBindingPushConstantDescriptorSet);
    const uint32_t number =
        placement.binding.value_or(spirv_cross::ResourceBindingPushConstantBinding);
    spirv_cross::HLSLResourceBinding& binding =
        bindings
            .try_emplace(
                {set, number},
                spirv_cross::HLSLResourceBinding{translator.get_execution_model(), set, number})
            .first->second;
    const std::string& space = placement.space;
    (space == "b"   ? binding.cbv
     : space == "t" ? binding.srv
     : space == "u" ? binding.uav
                    : binding.sampler)
        .register_binding = placement.slot.value_or(0);
    if (placement.sampler_slot) binding.sampler.register_binding = *placement.sampler_slot;
    if (space == "u") translator.set_hlsl_force_storage_buffer_as_uav(set, number);
  }
  for (const auto& [key, binding] : bindings) translator.add_hlsl_resource_binding(binding);
}

void EmitHlslStage(const SlotPlan& plan, Module& module, uint32_t helper_register,
                   const SourceTarget& target, const SourceOptions& options, TargetOutput& output,
                   Diagnostics& diagnostics) {
  ExpandBufferArrayCopies(module);
  FillMissingChannels(module);
  SnapInterpolationOffsets(module);
  if (target.version < 60) AvoidWhatFxcRefuses(module);
  CopyAggregatesThatLeave(module);
  HlslTranslator translator(module, WriteSpirv(module, {.debug_info = options.debug_info}));
  translator.set_hlsl_options({.shader_model = static_cast<uint32_t>(target.version),
                               .point_size_compat = true,
                               .support_nonzero_base_vertex_base_instance = true,
                               .enable_16bit_types = target.version >= 62,
                               .flatten_matrix_vertex_input_semantics = true});
  BindRegisters(plan, translator);
  // Direct3D's vertex and instance numbers leave out the bases, and it has no count of groups.
  constexpr auto kBases = spirv_cross::HLSL_AUX_BINDING_BASE_VERTEX_INSTANCE;
  translator.set_hlsl_aux_buffer_binding(kBases, helper_register, 0);
  const uint32_t group_count = translator.remap_num_workgroups_builtin();
  if (group_count != 0) {
    translator.set_decoration(group_count, spv::DecorationDescriptorSet, kHelperSet);
    translator.set_decoration(group_count, spv::DecorationBinding, helper_register);
  }
  std::string text = translator.Translate(target.name, diagnostics);
  AddPlacements(
      plan, module, [&](Value global) { return translator.NameOf(global); }, "TEXCOORD",
      output.placements);
  if (group_count != 0 || translator.is_hlsl_aux_buffer_binding_used(kBases)) {
    if (target.version == 50 && helper_register >= kConstantBufferCount) {
      Refuse(diagnostics, module[module.entry].position, target.name,
             "this stage's built-ins, which need a constant buffer after the last");
    }
    output.placements.push_back(
        {.kind = Placement::Kind::kUniform,
         .name = group_count != 0 ? "gl_NumWorkGroups" : "gl_BaseVertex",
         .emitted_name = group_count != 0 ? "SPIRV_Cross_NumWorkgroups" : "SPIRV_Cross_VertexInfo",
         .stage = module.stage,
         .space = "b",
         .slot = helper_register});
  }
  output.stages.push_back({module.stage,
                           fmt::format(".{}.{}.hlsl", target.name, Suffix(module.stage)),
                           std::move(text)});
}

}  // namespace

TargetOutput EmitHlsl(Program program, const SourceTarget& target, const SourceOptions& options,
                      Diagnostics& diagnostics) {
  TargetOutput output;
  std::optional<SlotPlan> plan =
      PlanSlots(std::move(program), target, options, diagnostics, FillStructGaps);
  if (!plan) return output;
  // In Direct3D 11, unordered views share their numbers with the render targets.
  std::map<std::string, uint32_t> ends{
      {"u", RenderTargetCount(plan->program.stages.back().module)}};
  AssignSlots(*plan, RegisterClassOf, "s", ends);
  RefuseAliases(*plan, "", target.name, diagnostics);
  if (target.version == 50) {
    CheckSlotLimits(*plan, {{"b", kConstantBufferCount}, {"t", 128}, {"s", 16}, {"u", 64}}, "s",
                    target.name, diagnostics);
  }
  for (LinkedStage& stage : plan->program.stages) {
    EmitHlslStage(*plan, stage.module, ends["b"], target, options, output, diagnostics);
  }
  return output;
}

}  // namespace glsl_link::codegen
