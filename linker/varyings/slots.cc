#include "linker/varyings/slots.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "ir/interface.h"
#include "linker/varyings/boundary.h"

namespace glsl_link::linker::varyings {

using namespace ir;

namespace {

uint32_t SlotCountOf(const Module& module, Value variable) {
  return LocationCount(module, PerVertexType(module, variable));
}

void ReportOverflow(const Module& module, StorageClass storage, std::vector<Value> variables,
                    size_t slots, uint32_t limit, Diagnostics& diagnostics) {
  constexpr size_t kUsersShown = 3;
  std::ranges::stable_sort(variables, std::greater{},
                           [&](Value each) { return SlotCountOf(module, each); });
  Diagnostic& error = diagnostics.Error(
      "varying-limit", DeclaredAt(module, variables[0]),
      fmt::format(
          "the {} stage's {}{} need {} slots ({} components) once packed, but the limit is {} "
          "({} components)",
          Name(module.stage), IsDecorated(module, variables[0], Decoration::Patch) ? "patch " : "",
          storage == StorageClass::Input ? "inputs" : "outputs", slots, slots * 4, limit,
          limit * 4));
  variables.resize(std::min(variables.size(), kUsersShown));
  for (const Value user : variables) {
    const uint32_t count = SlotCountOf(module, user);
    error.AddNote(DeclaredAt(module, user),
                  fmt::format("'{}' takes {} slot{}", module.symbol(user).name, count,
                              count == 1 ? "" : "s"));
  }
}

}  // namespace

Position DeclaredAt(const Module& module, Value variable) {
  const Symbol& symbol = module.symbol(variable);
  if (symbol.declaration == nullptr) return module[variable].position;
  const std::string_view path = std::string_view(symbol.name).substr(symbol.name.find('.') + 1);
  for (const Member& member : symbol.declaration->type.members) {
    if (symbol.declaration->is_block() && member.name == path.substr(0, path.find_first_of(".["))) {
      return member.position;
    }
  }
  return symbol.declaration->position;
}

std::vector<SlotUse> MapSlots(const Module& module, StorageClass storage, const LaneNames& names) {
  std::map<std::pair<bool, uint32_t>, SlotUse> slots;
  for (const Value variable : UserInterface(module, storage)) {
    const Type type = PerVertexType(module, variable);
    const bool is_patch = IsDecorated(module, variable, Decoration::Patch);
    for (const Cell& cell : CellsOf(module, variable)) {
      SlotUse& slot = slots[{is_patch, cell.location}];
      slot.location = cell.location;
      slot.patch = is_patch;
      std::string& holder = slot.components[cell.component];
      holder = names[variable][cell.lane];
      if (!holder.empty()) continue;
      holder = module.symbol(variable).name;
      if (!module[module.types.WithoutArrays(type)].is_scalar()) holder += {'.', "xyzw"[cell.lane]};
    }
  }
  std::vector<SlotUse> list;
  list.reserve(slots.size());
  for (auto& entry : slots) list.push_back(std::move(entry.second));
  return list;
}

bool HasPatchesPastLimit(const Module& module, uint32_t limit) {
  if (module.stage != Stage::kTessControl) return false;
  bool has_patch = false;
  uint32_t end = 0;
  for (const Value output : UserInterface(module, StorageClass::Output)) {
    has_patch |= IsDecorated(module, output, Decoration::Patch);
    end = std::max(end, LocationOf(module, output).value_or(0) + SlotCountOf(module, output));
  }
  return has_patch && end > limit;
}

void CheckSlotLimit(const Module& module, StorageClass storage, uint32_t limit,
                    Diagnostics& diagnostics) {
  for (const bool is_patch : {false, true}) {
    std::vector<Value> variables = UserInterface(module, storage);
    std::erase_if(variables, [&](Value each) {
      return IsDecorated(module, each, Decoration::Patch) != is_patch;
    });
    uint64_t at_most = 0;
    for (const Value variable : variables) at_most += SlotCountOf(module, variable);
    if (at_most <= limit) continue;
    std::set<uint32_t> slots;
    for (const Value variable : variables) {
      for (const Cell& cell : CellsOf(module, variable)) slots.insert(cell.location);
    }
    if (slots.size() > limit)
      ReportOverflow(module, storage, variables, slots.size(), limit, diagnostics);
  }
}

}  // namespace glsl_link::linker::varyings
