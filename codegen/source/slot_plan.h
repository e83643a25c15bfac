// What HLSL and MSL share: a program in Vulkan's form whose stages agree member for member, and one
// list of its resources to give slots to.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "codegen/output.h"
#include "codegen/source/target.h"
#include "lowering/target/resources.h"

namespace glsl_link::codegen {

// One of Vulkan's descriptors, or the push constants.
struct PlannedResource {
  struct Declaration {
    ir::Stage stage;
    ir::Value variable;
    std::string name;  // The host's.
  };

  Placement placement;
  std::optional<lowering::ResourceKind> kind;  // None for push constants.
  uint32_t count = 1;
  bool read_only = true;                  // In every stage.
  std::optional<ir::Position> first_use;  // Its declaration in the first stage that uses it.
  std::optional<ir::Position> alias;      // A second declaration that one stage uses.
  std::vector<Declaration> declarations;
};

struct SlotPlan {
  ir::Program program;
  std::vector<PlannedResource> resources;  // By set and binding, then the push constants.
};

// Reports what the target lacks. `reshape` may change each stage before its resources are listed.
std::optional<SlotPlan> PlanSlots(ir::Program program, const SourceTarget& target,
                                  const SourceOptions& options, ir::Diagnostics& diagnostics,
                                  void (*reshape)(ir::Module&) = nullptr);

// Gives each resource the next slots of the space that `space_of` names, and each combined sampler
// those of `sampler_space` too. `ends` has the first free slot of each space, before and after.
void AssignSlots(SlotPlan& plan, std::string (*space_of)(const PlannedResource&),
                 const std::string& sampler_space, std::map<std::string, uint32_t>& ends);

// Reports each used resource that does not fit below its space's limit.
void CheckSlotLimits(const SlotPlan& plan, const std::map<std::string, uint32_t>& limits,
                     const std::string& sampler_space, const std::string& target,
                     ir::Diagnostics& diagnostics);

// Reports each resource that one stage uses under two declarations, unless it is in
// `aliased_space`.
void RefuseAliases(const SlotPlan& plan, std::string_view aliased_space, const std::string& target,
                   ir::Diagnostics& diagnostics);

// The name that a stage's text gives a global, or nothing if the text lacks it.
using EmittedName = std::function<std::string(ir::Value)>;

// Adds a placement for each resource, attribute and fragment output in one stage's text.
void AddPlacements(const SlotPlan& plan, const ir::Module& module, const EmittedName& name_of,
                   std::string_view attribute_space, std::vector<Placement>& placements);

}  // namespace glsl_link::codegen
