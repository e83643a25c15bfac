#include "linker/varyings/cells.h"

#include "ir/interface.h"

namespace glsl_link::linker::varyings {

using namespace ir;

namespace {

constexpr size_t kMaxCells = 1 << 16;

void AddCells(const Module& module, Type type, uint32_t component, uint32_t& location,
              std::vector<Cell>& cells) {
  const TypeInfo& info = module[type];
  if (info.is_struct()) {
    for (const StructMember& member : info.members) {
      const Decorations& decorations = member.decorations;
      location = decorations.Get(Decoration::Location).value_or(location);
      AddCells(module,
               decorations.Has(Decoration::PerViewNV) ? module[member.type].element : member.type,
               decorations.Get(Decoration::Component).value_or(0), location, cells);
    }
  } else if (info.is_array() || info.is_matrix()) {
    for (uint32_t left = DefaultLength(module, type); left > 0 && cells.size() < kMaxCells;
         --left) {
      AddCells(module, info.element, component, location, cells);
    }
  } else {
    const uint32_t span = module[module.types.Lane(type)].bits == 64 ? 2 : 1;
    for (uint32_t at = 0; at < module.types.LaneCount(type) * span; ++at) {
      cells.push_back({location + (component + at) / 4, (component + at) % 4, at / span});
    }
    location = cells.back().location + 1;
  }
}

}  // namespace

std::optional<uint32_t> LocationOf(const Module& module, Value variable) {
  if (const auto own = module.symbol(variable).decorations.Get(Decoration::Location)) return own;
  const TypeInfo& block = module[module.InnermostOf(variable)];
  return block.members.empty() ? std::nullopt
                               : block.members[0].decorations.Get(Decoration::Location);
}

std::vector<Value> UserInterface(const Module& module, StorageClass storage) {
  std::vector<Value> variables;
  for (const Value global : module.globals) {
    if (IsVariableIn(module, global, storage) && LocationOf(module, global) &&
        !IsDecorated(module, global, Decoration::BuiltIn)) {
      variables.push_back(global);
    }
  }
  return variables;
}

uint32_t ComponentOf(const Module& module, Value variable) {
  return module.symbol(variable).decorations.Get(Decoration::Component).value_or(0);
}

std::vector<Cell> CellsOf(const Module& module, Value variable) {
  std::vector<Cell> cells;
  cells.reserve(4);
  uint32_t location = LocationOf(module, variable).value_or(0);
  AddCells(module, PerVertexType(module, variable), ComponentOf(module, variable), location, cells);
  return cells;
}

}  // namespace glsl_link::linker::varyings
