#include "codegen/source/slot_plan.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "codegen/refuse.h"
#include "codegen/source/image_operations.h"
#include "codegen/source/lacks.h"
#include "codegen/source/reserved_names.h"
#include "codegen/source/varyings.h"
#include "ir/walk.h"
#include "lowering/flatten_blocks.h"
#include "lowering/target/identifiers.h"
#include "lowering/target/legacy_built_ins.h"
#include "lowering/target/vulkan_form.h"

namespace glsl_link::codegen {
namespace {

using namespace ir;

// Direct3D matches signatures by position, and Metal wants the same type on both sides.
void MirrorVaryings(Module& vertex, Module& fragment) {
  lowering::NameScope names("");
  for (const Value global : vertex.globals) {
    if (!IsVariableIn(vertex, global, StorageClass::Output))
      names.Reserve(vertex.symbol(global).name);
  }
  for (const Value global : fragment.globals) {
    if (!IsVariableIn(fragment, global, StorageClass::Input))
      names.Reserve(fragment.symbol(global).name);
  }
  for (Varying varying : MatchVaryings(vertex, fragment)) {
    if (!varying.input) AddMatchingInput(vertex, fragment, varying);
    MentionInput(fragment, varying.input);
    std::string& name = vertex.symbol(varying.output).name;
    fragment.symbol(varying.input).name = name = names.Take(name);
  }
}

void NameGlobals(Module& module) {
  for (const Value global : module.globals) {
    std::string& name = module.symbol(global).name;
    if (module[global].op != Op::Variable || lowering::IsBuiltIn(module, global)) continue;
    name = lowering::MakeIdentifier(name.empty() ? lowering::HostName(module, global) + "_data"
                                                 : name);
  }
}

bool IsReadOnly(const Module& module, Value variable) {
  const auto& members = module[module.InnermostOf(variable)].members;
  return module.symbol(variable).decorations.Has(Decoration::NonWritable) ||
         std::ranges::all_of(members, [](const StructMember& member) {
           return member.decorations.Has(Decoration::NonWritable);
         });
}

std::vector<PlannedResource> ListResources(const Program& program) {
  std::map<std::tuple<bool, uint32_t, uint32_t, std::optional<lowering::ResourceKind>>,
           PlannedResource>
      by_key;
  for (const LinkedStage& stage : program.stages) {
    const Module& module = stage.module;
    const ValueMap<bool> used = FindUsedValues(module);
    std::set<const PlannedResource*> used_here;
    for (const Value global : module.globals) {
      const auto kind = lowering::ResourceKindOf(module, global);
      if (!kind && !IsVariableIn(module, global, StorageClass::PushConstant)) continue;
      const Decorations& decorations = module.symbol(global).decorations;
      const uint32_t set = decorations.Get(Decoration::DescriptorSet).value_or(0);
      const auto binding = decorations.Get(Decoration::Binding);
      PlannedResource& resource = by_key[{!kind, set, binding.value_or(0), kind}];
      if (resource.declarations.empty()) {
        resource.placement = {.kind = kind ? Placement::Kind::kResource : Placement::Kind::kUniform,
                              .name = lowering::HostName(module, global),
                              .set = kind ? std::optional(set) : std::nullopt,
                              .binding = binding};
      }
      resource.kind = kind;
      if (used[global]) {
        const Position position = lowering::PositionOf(module, global);
        if (!resource.first_use) resource.first_use = position;
        if (!used_here.insert(&resource).second) resource.alias = position;
      }
      resource.count =
          std::max(resource.count, lowering::ElementCount(module, module.PointeeOf(global)));
      resource.read_only &= IsReadOnly(module, global);
      resource.declarations.push_back({module.stage, global, lowering::HostName(module, global)});
    }
  }
  std::vector<PlannedResource> resources;
  for (auto& [key, resource] : by_key) resources.push_back(std::move(resource));
  return resources;
}

}  // namespace

std::optional<SlotPlan> PlanSlots(Program program, const SourceTarget& target,
                                  const SourceOptions& options, Diagnostics& diagnostics,
                                  void (*reshape)(Module&)) {
  const size_t errors = diagnostics.error_count();
  auto lowered = lowering::LowerToVulkan(
      std::move(program), {options.assumed_clip, lowering::kDirect3dClip}, diagnostics);
  if (!lowered) return std::nullopt;
  std::vector<LinkedStage>& stages = lowered->program.stages;
  for (LinkedStage& stage : stages) {
    lowering::FlattenBlocks(stage.module, StorageClass::Input);
    lowering::FlattenBlocks(stage.module, StorageClass::Output);
    RefuseWhatTargetLacks(stage.module, target, diagnostics);
    ExpandGatherOffsets(stage.module);
    if (reshape != nullptr) reshape(stage.module);
  }
  if (diagnostics.error_count() != errors) return std::nullopt;

  std::vector<PlannedResource> resources = ListResources(lowered->program);
  for (LinkedStage& stage : stages) {
    if (lowered->program.dialect == Dialect::kOpenGl) {
      lowering::RenameLegacyBuiltIns(stage.module, "");
    }
    NameGlobals(stage.module);
    AvoidReservedNames(stage.module);
  }
  if (stages.size() == 2) MirrorVaryings(stages[0].module, stages[1].module);
  return SlotPlan{std::move(lowered->program), std::move(resources)};
}

void AssignSlots(SlotPlan& plan, std::string (*space_of)(const PlannedResource&),
                 const std::string& sampler_space, std::map<std::string, uint32_t>& ends) {
  for (PlannedResource& resource : plan.resources) {
    const auto take = [&](uint32_t& end) { return std::exchange(end, end + resource.count); };
    Placement& placement = resource.placement;
    placement.space = space_of(resource);
    placement.slot = take(ends[placement.space]);
    if (resource.kind == lowering::ResourceKind::kCombinedImageSampler) {
      placement.sampler_slot = take(ends[sampler_space]);
    }
  }
}

void CheckSlotLimits(const SlotPlan& plan, const std::map<std::string, uint32_t>& limits,
                     const std::string& sampler_space, const std::string& target,
                     Diagnostics& diagnostics) {
  for (const PlannedResource& resource : plan.resources) {
    const Placement& placement = resource.placement;
    const auto check = [&](const std::string& space, std::optional<uint32_t> slot) {
      if (!resource.first_use || !slot || *slot + resource.count <= limits.at(space)) return;
      Refuse(diagnostics, *resource.first_use, target,
             fmt::format("'{}', which needs '{}' slot {}; the last is {}", placement.name, space,
                         *slot + resource.count - 1, limits.at(space) - 1));
    };
    check(placement.space, placement.slot);
    check(sampler_space, placement.sampler_slot);
  }
}

void RefuseAliases(const SlotPlan& plan, std::string_view aliased_space, const std::string& target,
                   Diagnostics& diagnostics) {
  for (const PlannedResource& resource : plan.resources) {
    if (!resource.alias || resource.placement.space == aliased_space) continue;
    Refuse(diagnostics, *resource.alias, target, "two declarations of one binding in one stage");
  }
}

void AddPlacements(const SlotPlan& plan, const Module& module, const EmittedName& name_of,
                   std::string_view attribute_space, std::vector<Placement>& placements) {
  const auto add = [&](Placement placement, Value global) {
    placement.stage = module.stage;
    placement.emitted_name = name_of(global);
    if (!placement.emitted_name.empty()) placements.push_back(std::move(placement));
  };
  for (const PlannedResource& resource : plan.resources) {
    for (const auto& [stage, variable, name] : resource.declarations) {
      Placement placement = resource.placement;
      if (!resource.kind) placement.name = name;  // Each stage has its own push constants.
      if (stage == module.stage) add(std::move(placement), variable);
    }
  }
  const bool is_vertex = module.stage == Stage::kVertex;
  for (const Value global : module.globals) {
    if (!IsVariableIn(module, global, is_vertex ? StorageClass::Input : StorageClass::Output))
      continue;
    const Symbol& symbol = module.symbol(global);
    const auto location = symbol.decorations.Get(Decoration::Location);
    if (!location) continue;
    add({.kind = is_vertex ? Placement::Kind::kAttribute : Placement::Kind::kFragmentOutput,
         .name = symbol.declaration != nullptr ? symbol.declaration->name : symbol.name,
         .space = std::string(is_vertex ? attribute_space : "color"),
         .slot = location},
        global);
  }
}

}  // namespace glsl_link::codegen
