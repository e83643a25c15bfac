#include "linker/varyings/boundary.h"

#include <algorithm>
#include <utility>

#include "ir/interface.h"

namespace glsl_link::linker::varyings {

using namespace ir;

namespace {

// A number for each component that the variable covers. Patches have a space of their own.
std::vector<uint64_t> CellNumbers(const Module& module, Value variable) {
  const uint64_t space = IsDecorated(module, variable, Decoration::Patch) ? uint64_t{1} << 40 : 0;
  const std::vector<Cell> cells = CellsOf(module, variable);
  std::vector<uint64_t> numbers;
  numbers.reserve(cells.size());
  for (const Cell& cell : cells)
    numbers.push_back(space + uint64_t{cell.location} * 4 + cell.component);
  return numbers;
}

bool HaveSameShape(const Module& one, Type in_one, const Module& other, Type in_other) {
  const TypeInfo& a = one[in_one];
  const TypeInfo& b = other[in_other];
  const auto same_member = [&](const StructMember& left, const StructMember& right) {
    return HaveSameShape(one, left.type, other, right.type);
  };
  return a.op == b.op && a.count == b.count && a.bits == b.bits && a.is_signed == b.is_signed &&
         (!a.element || a.is_pointer() || HaveSameShape(one, a.element, other, b.element)) &&
         std::ranges::equal(a.members, b.members, same_member);
}

bool Feeds(const Module& producer, Value output, const Module& consumer, Value input) {
  if (LocationOf(producer, output) != LocationOf(consumer, input) ||
      ComponentOf(producer, output) != ComponentOf(consumer, input)) {
    return false;
  }
  const Type written = PerVertexType(producer, output);
  const Type read = PerVertexType(consumer, input);
  return producer.types.LaneCount(written) >= consumer.types.LaneCount(read) &&
         HaveSameShape(producer, producer.types.Lane(written), consumer, consumer.types.Lane(read));
}

}  // namespace

void Boundary::NoteReads(const Liveness& liveness) {
  for (Varying& varying : varyings)
    varying.read = varying.input ? liveness.ContentOf(varying.input) : 0;
}

void Varying::AddOrigin(const std::string& words) {
  if (origin.find(words) == std::string::npos) origin += (origin.empty() ? "" : " and ") + words;
}

std::vector<Varying> MatchVaryings(const Module& producer, const Module& consumer) {
  constexpr const char* kIrregular = "the two stages divide its locations differently";
  std::vector<Varying> varyings;
  std::vector<std::pair<uint64_t, size_t>> holders;
  for (const Value output : UserInterface(producer, StorageClass::Output)) {
    for (const uint64_t cell : CellNumbers(producer, output))
      holders.emplace_back(cell, varyings.size());
    varyings.push_back({.output = output});
  }
  std::ranges::sort(holders);
  std::vector<size_t> feeders;
  for (const Value input : UserInterface(consumer, StorageClass::Input)) {
    feeders.clear();
    for (const uint64_t cell : CellNumbers(consumer, input)) {
      const auto holder = std::ranges::lower_bound(holders, std::pair(cell, size_t{0}));
      if (holder != holders.end() && holder->first == cell &&
          (feeders.empty() || feeders.back() != holder->second)) {
        feeders.push_back(holder->second);
      }
    }
    if (feeders.size() == 1 && !varyings[feeders[0]].input &&
        Feeds(producer, varyings[feeders[0]].output, consumer, input)) {
      varyings[feeders[0]].input = input;
      continue;
    }
    varyings.push_back({.input = input});
    if (!feeders.empty()) varyings.back().pin = kIrregular;
    for (const size_t feeder : feeders) varyings[feeder].pin = kIrregular;
  }
  return varyings;
}

bool IsPlain(const Boundary& boundary, const Varying& varying) {
  return varying.has_movable_lanes && !varying.pin &&
         !boundary.producer[PerVertexType(boundary.producer, varying.output)].is_array();
}

VaryingClass ClassOf(const Boundary& boundary, const Varying& varying) {
  const Module& producer = boundary.producer;
  const Module& consumer = boundary.consumer;
  const Decorations& output = producer.symbol(varying.output).decorations;
  const Decorations& input = consumer.symbol(varying.input).decorations;
  // Only the rasteriser interpolates, and only the fragment stage's qualifiers tell it how.
  const auto interpolates = [&](Decoration how) {
    return consumer.stage == Stage::kFragment && input.Has(how);
  };
  uint32_t decorations = output.Get(Decoration::Stream).value_or(0);
  for (const bool has :
       {interpolates(Decoration::NoPerspective), interpolates(Decoration::Centroid),
        interpolates(Decoration::Sample), input.Has(Decoration::Patch),
        input.Has(Decoration::PerPrimitiveEXT), input.Has(Decoration::PerVertexKHR),
        input.Has(Decoration::Invariant), output.Has(Decoration::Invariant)}) {
    decorations = decorations << 1 | (has ? 1 : 0);
  }
  return {producer.types.Lane(producer.InnermostOf(varying.output)), decorations,
          interpolates(Decoration::Flat), (consumer[varying.input].flags & kRelaxed) != 0};
}

std::string SwizzleText(const Module& module, Type type, LaneMask lanes) {
  if (lanes == AllLanes(module, module.types.WithoutArrays(type))) return "";
  std::string text = ".";
  for (uint32_t lane = 0; lane < 4; ++lane) {
    if (HasLane(lanes, lane)) text += "xyzw"[lane];
  }
  return text;
}

}  // namespace glsl_link::linker::varyings
