#include "lowering/shrink_variables.h"

#include <algorithm>
#include <bit>
#include <vector>

#include "lowering/move_lanes.h"

namespace glsl_link::lowering {

using namespace ir;

namespace {

bool IsArrayCopied(const Module& module, Type type, const Access& access) {
  return module[type].is_array() &&
         (access.is_whole || IsArrayCopied(module, module[type].element, access.Part(0)));
}

bool Shrink(Module& module, std::vector<Value>& variables, StorageClass storage,
            const Liveness& liveness) {
  const auto is_candidate = [&](Value variable) {
    return IsVariableIn(module, variable, storage) && module[variable].args.empty() &&
           module[module.PointeeOf(variable)].is_array() && liveness.ContentOf(variable) != 0;
  };
  if (std::ranges::none_of(variables, is_candidate)) return false;
  const ValueMap<Access> accesses = FindAccesses(module, storage);
  ValueMap<std::optional<LaneHomes>> homes;
  bool has_moved = false;
  for (Value& variable : variables) {
    if (!is_candidate(variable)) continue;
    const Access& access = accesses[variable];
    const Type type = module.PointeeOf(variable);
    if (access.escapes || IsArrayCopied(module, type, access)) continue;
    if (!access.is_dynamic && access.used_length > 0 && access.used_length < module[type].count) {
      module[variable].type = module.types.Pointer(
          storage, module.types.Array(module[type].element, access.used_length));
    }
    const LaneMask read = liveness.ContentOf(variable);
    if (read == AllContent(module, variable) || !CanMoveLanes(module, type, access)) continue;
    const Value smaller =
        AddVariableLike(module, variable, static_cast<uint32_t>(std::popcount(read)));
    LaneHomes& lanes = homes[variable].emplace();
    for (uint32_t lane = 0, next = 0; lane < lanes.size(); ++lane) {
      if (HasLane(read, lane)) lanes[lane] = {smaller, next++};
    }
    variable = smaller;
    has_moved = true;
  }
  if (has_moved) MoveLanes(module, homes);
  return has_moved;
}

}  // namespace

bool ShrinkVariables(Module& module, const Liveness& liveness) {
  const bool locals = Shrink(module, module[module.entry].locals, StorageClass::Function, liveness);
  return Shrink(module, module.globals, StorageClass::Workgroup, liveness) || locals;
}

}  // namespace glsl_link::lowering
