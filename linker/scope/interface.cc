#include "linker/scope/interface.h"

#include <algorithm>
#include <unordered_map>

namespace glsl_link::linker {
namespace {

using namespace ir;

void AppendCells(TypeView type, uint32_t component, uint32_t& location,
                 std::vector<LocationTable::Cell>& cells) {
  for (uint32_t element = ElementCount(type); element > 0; --element) {
    for (const Member& member : type->members) AppendCells(member.type, 0, location, cells);
    if (HasMembers(type)) continue;
    for (uint32_t column = 0; column < type->columns; ++column) {
      for (uint32_t bits = ((1U << ColumnWidth(*type.base)) - 1) << component; bits != 0;
           bits >>= 4) {
        cells.push_back({location++, static_cast<uint8_t>(bits & 0xF)});
      }
    }
  }
}

// A mesh output may have a further dimension that counts views, and takes no locations.
TypeView WithoutViews(TypeView type, const StageGlobal& global, std::optional<size_t> member) {
  const Origin& origin = global.origins[0];
  const Module& module = origin.unit->module;
  if (module.stage != Stage::kMesh) return type;
  const Value variable = origin.global->variable;
  const TypeInfo& block = module[module.InnermostOf(variable)];
  if (member && *member >= block.members.size()) return type;
  const Decorations& decorations =
      member ? block.members[*member].decorations : module.symbol(variable).decorations;
  return decorations.Has(Decoration::PerViewNV) ? type.Element() : type;
}

// Vulkan matches by location, so where only one end has a location the other takes it.
void ShareLocation(StageGlobal& left, StageGlobal& right) {
  if (HasMemberLocations(*left) || HasMemberLocations(*right)) return;
  StageGlobal& from = left.location ? left : right;
  StageGlobal& to = left.location ? right : left;
  to.location = from.location;
  to.component = from.component;
}

}  // namespace

std::string Varying::Name() const {
  const std::string& name = (*global)->link_name();
  return member == nullptr ? name : name + "." + member->name;
}

const Qualifiers& Varying::qualifiers() const {
  return member != nullptr ? member->qualifiers : InterfaceQualifiers(**global);
}

Position Varying::position() const {
  return member != nullptr && member->position ? member->position : (*global)->position;
}

Position Varying::read() const {
  return member != nullptr ? member->use.read : FirstRead(**global);
}

bool Varying::is_written() const {
  return static_cast<bool>(member != nullptr ? member->use.written : FirstWrite(**global));
}

bool Varying::is_in_range() const {
  return location && uint64_t{*location} + LocationCount(type) <= kLocationLimit;
}

void AppendVaryings(const StageGlobal& global, std::vector<Varying>& varyings) {
  const TypeView type = global.PerVertexType();
  if (!global->is_block() || type.is_array()) {
    std::optional<uint32_t> location = global.location;
    if (!location && HasMemberLocations(*global)) location = type->members[0].qualifiers.location;
    varyings.push_back({&global, nullptr, WithoutViews(type, global, std::nullopt), location,
                        global.component.value_or(0)});
    return;
  }
  std::optional<uint32_t> next = global.location;
  for (const Member& member : type->members) {
    if (member.qualifiers.location) next = member.qualifiers.location;
    const TypeView part = WithoutViews(member.type, global, &member - type->members.data());
    varyings.push_back({&global, &member, part, next, member.qualifiers.component.value_or(0)});
    if (next) next = Clamp(uint64_t{*next} + LocationCount(part));
  }
}

std::vector<Varying> VaryingsOf(const StageScope& stage, Storage storage) {
  std::vector<Varying> varyings;
  for (const StageGlobal& global : stage.globals) {
    if (IsUserVarying(*global, storage)) AppendVaryings(global, varyings);
  }
  return varyings;
}

bool HasMemberLocations(const Global& global) {
  return global.is_block() && std::ranges::any_of(global.type.members, [](const Member& member) {
           return member.qualifiers.location.has_value();
         });
}

bool HasLocation(const StageGlobal& global) {
  return global.location || HasMemberLocations(*global);
}

std::vector<LocationTable::Cell> LocationTable::CellsOf(const Varying& varying) {
  std::vector<Cell> cells;
  uint32_t location = varying.location.value_or(0);
  AppendCells(varying.type, varying.component % 4, location, cells);
  return cells;
}

LocationTable::Holders LocationTable::At(uint32_t location) const {
  return location < rows_.size() ? rows_[location] : Holders{};
}

const Varying* LocationTable::FirstHolder(std::span<const Cell> cells) const {
  for (const Cell cell : cells) {
    const Holders holders = At(cell.location);
    for (uint32_t component = 0; component < 4; ++component) {
      if ((cell.components >> component & 1) != 0 && holders[component]) return holders[component];
    }
  }
  return nullptr;
}

void LocationTable::Add(const Varying& varying, std::span<const Cell> cells) {
  for (const Cell cell : cells) {
    if (cell.location >= rows_.size()) rows_.resize(cell.location + 1);
    for (uint32_t component = 0; component < 4; ++component) {
      if ((cell.components >> component & 1) != 0) rows_[cell.location][component] = &varying;
    }
  }
}

void PairVaryings(StageScope& producer, StageScope& consumer, Dialect dialect) {
  std::unordered_map<std::string_view, StageGlobal*> by_name;
  std::unordered_map<uint32_t, StageGlobal*> by_location;
  for (StageGlobal& output : producer.globals) {
    if (!IsUserVarying(*output, Storage::kOut)) continue;
    by_name.emplace(output->link_name(), &output);
    if (output.location) by_location.emplace(*output.location, &output);
  }
  for (StageGlobal& input : consumer.globals) {
    if (!IsUserVarying(*input, Storage::kIn)) continue;
    // OpenGL compares blocks whole. Other ends that both have a location are matched part by part.
    const bool whole = dialect == Dialect::kOpenGl && input->is_block();
    const auto located = input.location ? by_location.find(*input.location) : by_location.end();
    if (located != by_location.end()) {
      if (whole && (*located->second)->is_block()) input.source = located->second;
      continue;
    }
    const auto named = by_name.find(input->link_name());
    if (named == by_name.end() || (*named->second)->is_block() != input->is_block()) continue;
    StageGlobal& output = *named->second;
    if (!whole && HasLocation(input) && HasLocation(output)) continue;
    // For OpenGL a location at one end alone is no match, which only an input that is read minds.
    if (dialect == Dialect::kOpenGl && HasLocation(input) != HasLocation(output) &&
        !FirstRead(*input))
      continue;
    input.source = &output;
    if (dialect == Dialect::kVulkan) ShareLocation(input, output);
  }
}

}  // namespace glsl_link::linker
