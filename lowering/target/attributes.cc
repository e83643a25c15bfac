#include "lowering/target/attributes.h"

#include <fmt/core.h>

#include <map>
#include <utility>

#include "ir/interface.h"
#include "ir/walk.h"
#include "lowering/target/resources.h"

namespace glsl_link::lowering {

using namespace ir;

void RefuseOverlappingAttributes(const Module& module, Diagnostics& diagnostics) {
  const ValueMap<bool> used = FindUsedValues(module);
  std::map<std::pair<uint32_t, uint32_t>, Value> owners;  // By location and first component.
  for (const Value global : module.globals) {
    if (!used[global] || !IsVariableIn(module, global, StorageClass::Input)) continue;
    const Symbol& symbol = module.symbol(global);
    const auto location = symbol.decorations.Get(Decoration::Location);
    const uint32_t component = symbol.decorations.Get(Decoration::Component).value_or(0);
    const uint32_t count = location ? LocationCount(module, module.PointeeOf(global)) : 0;
    for (uint32_t index = 0; index < count; ++index) {
      const auto [owner, is_free] = owners.try_emplace({*location + index, component}, global);
      if (is_free) continue;
      diagnostics
          .Error("attribute-overlap", PositionOf(module, global),
                 fmt::format(
                     "attributes '{}' and '{}' share location {}, which only desktop OpenGL allows",
                     symbol.name, module.symbol(owner->second).name, *location + index))
          .AddNote(PositionOf(module, owner->second), "the other is declared here");
      break;
    }
  }
}

}  // namespace glsl_link::lowering
