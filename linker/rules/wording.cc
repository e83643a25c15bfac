#include "linker/rules/wording.h"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "ir/edit_distance.h"

namespace glsl_link::linker {
namespace {

using namespace ir;

constexpr size_t kDiagnosticsWithNearMisses = 20;

}  // namespace

std::string_view Noun(const Global& global) {
  const bool block = global.is_block();
  switch (global.storage) {
    case Storage::kConstant:
      return "constant";
    case Storage::kIn:
      return block ? "input block" : "input";
    case Storage::kOut:
      return block ? "output block" : "output";
    case Storage::kUniform:
      return block ? "uniform block" : "uniform";
    case Storage::kBuffer:
      return "buffer block";
    case Storage::kPushConstant:
      return "push constant block";
    case Storage::kShared:
      return "shared variable";
    case Storage::kTaskPayload:
      return "task payload";
    default:
      return "global";
  }
}

std::string Describe(const Global& global) {
  return fmt::format("{} '{}'", Noun(global), global.link_name());
}

std::string_view Describe(Interpolation interpolation) {
  constexpr std::string_view kNames[] = {"without an interpolation qualifier", "smooth", "flat",
                                         "noperspective", "pervertex"};
  return kNames[static_cast<size_t>(interpolation)];
}

std::string Describe(Version version) {
  return fmt::format("{}{}", version.number, version.is_es() && version.number > 100 ? " es" : "");
}

Position PositionOf(const StageScope& stage) {
  if (stage.entry && stage.entry.signature->position) return stage.entry.signature->position;
  return {stage.units[0]->files[0].get()};
}

Position PositionOf(const Origin& origin) {
  if (origin.global->position) return origin.global->position;
  const Position use = FirstUse(*origin.global);
  return use ? use : Position{origin.unit->files[0].get()};
}

Diagnostic& ReportDifference(std::string_view rule, const Origin& here, const Origin& there,
                             const Difference& difference, Diagnostics& diagnostics,
                             Severity severity) {
  const std::string place = here.unit->stage() == there.unit->stage()
                                ? there.unit->files[0]->name
                                : fmt::format("the {} stage", Name(there.unit->stage()));
  const std::string subject =
      difference.path.empty() ? Describe(*here.global)
                              : fmt::format("'{}{}'", here.global->link_name(), difference.path);
  return diagnostics
      .Add({severity, rule, difference.position ? difference.position : PositionOf(here),
            fmt::format("{} is {}, but {} in {}", subject, difference.here, difference.there,
                        place)})
      .AddNote(difference.other_position ? difference.other_position : PositionOf(there),
               fmt::format("{} declared here", Noun(*there.global)));
}

std::optional<Difference> CompareFlags(std::string_view name, bool here, bool there) {
  if (here == there) return std::nullopt;
  const auto say = [&](bool has) { return fmt::format("{}{}", has ? "" : "not ", name); };
  return Difference{.here = say(here), .there = say(there)};
}

NearMiss::NearMiss(std::string_view wanted, const Diagnostics& diagnostics)
    : wanted_(wanted),
      best_distance_(diagnostics.all().size() < kDiagnosticsWithNearMisses ? TooFarFrom(wanted)
                                                                           : 0) {}

void NearMiss::Offer(std::string_view name, Position position) {
  const size_t gap = std::max(name.size(), wanted_.size()) - std::min(name.size(), wanted_.size());
  if (gap >= best_distance_ || name == wanted_) return;
  const size_t distance = EditDistance(wanted_, name);
  if (distance >= best_distance_) return;
  best_distance_ = distance;
  best_ = name;
  best_position_ = position;
}

void NearMiss::AddNote(Diagnostic& diagnostic) const {
  if (!best_.empty()) diagnostic.AddNote(best_position_, fmt::format("did you mean '{}'?", best_));
}

}  // namespace glsl_link::linker
