#include "linker/interface.h"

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

void AppendVaryings(const StageGlobal& global, Stage stage, std::vector<Varying>& varyings) {
  const TypeView type = PerVertexType(*global, stage);
  if (!global->is_block() || type.is_array()) {
    std::optional<uint32_t> location = global.location;
    if (!location && HasMemberLocations(*global)) location = type->members[0].qualifiers.location;
    varyings.push_back({&global, nullptr, type, location, global.component.value_or(0)});
    return;
  }
  std::optional<uint32_t> next = global.location;
  for (const Member& member : type->members) {
    if (member.qualifiers.location) next = member.qualifiers.location;
    varyings.push_back(
        {&global, &member, member.type, next, member.qualifiers.component.value_or(0)});
    if (next) next = Clamp(uint64_t{*next} + LocationCount(member.type));
  }
}

std::vector<Varying> VaryingsOf(const StageScope& stage, Storage storage) {
  std::vector<Varying> varyings;
  for (const StageGlobal& global : stage.globals) {
    if (IsUserVarying(*global, storage)) AppendVaryings(global, stage.stage, varyings);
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

// Two ends that both have a location are matched by it, but OpenGL compares blocks of one name
// whole. Where only one has, the name counts, unless another output is at the input's location.
void MatchByName(StageScope& producer, StageScope& consumer, Dialect dialect) {
  std::unordered_map<std::string_view, StageGlobal*> outputs;
  std::vector<bool> located;
  for (StageGlobal& output : producer.globals) {
    if (!IsUserVarying(*output, Storage::kOut)) continue;
    outputs.emplace(output->link_name(), &output);
    if (!output.location || *output.location >= kLocationLimit) continue;
    if (*output.location >= located.size()) located.resize(*output.location + 1);
    located[*output.location] = true;
  }
  for (StageGlobal& input : consumer.globals) {
    if (!IsUserVarying(*input, Storage::kIn)) continue;
    const auto found = outputs.find(input->link_name());
    if (found == outputs.end() || (*found->second)->is_block() != input->is_block()) continue;
    StageGlobal& output = *found->second;
    const bool by_location =
        HasLocation(output)
            ? HasLocation(input)
            : input.location && *input.location < located.size() && located[*input.location];
    if (by_location && (dialect == Dialect::kVulkan || !input->is_block())) continue;
    input.source = &output;
    if (dialect == Dialect::kVulkan) ShareLocation(input, output);
  }
}

}  // namespace glsl_link::linker
