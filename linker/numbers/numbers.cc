#include "linker/numbers/numbers.h"

#include "linker/scope/interface.h"

namespace glsl_link::linker {
namespace {

using namespace ir;

void ReserveLocations(const StageScope& stage, Storage storage, NumberPool& pool) {
  for (const Varying& varying : VaryingsOf(stage, storage)) {
    if (varying.location) pool.Reserve(*varying.location, LocationCount(varying.type));
  }
}

void TakeLocations(StageScope& stage, Storage storage, NumberPool& pool) {
  for (StageGlobal& global : stage.globals) {
    if (!IsUserVarying(*global, storage) || HasLocation(global)) continue;
    global.location = global.source != nullptr ? global.source->location
                                               : pool.Take(LocationCount(global.PerVertexType()));
  }
}

// An input takes the location of the output that feeds it. One that nothing feeds gets a place that
// no output has. Either end is null at the edge of a partial program.
void NumberVaryings(StageScope* producer, StageScope* consumer) {
  NumberPool pool;
  if (producer != nullptr) ReserveLocations(*producer, Storage::kOut, pool);
  if (consumer != nullptr) ReserveLocations(*consumer, Storage::kIn, pool);
  if (producer != nullptr) TakeLocations(*producer, Storage::kOut, pool);
  if (consumer != nullptr) TakeLocations(*consumer, Storage::kIn, pool);
}

void GiveNumber(const Layout::Entry& entry, StageGlobal& global) {
  if (entry.space == Layout::Space::kBinding) {
    global.set = entry.set;
    global.binding = entry.number;
  } else if (entry.space != Layout::Space::kUniformOffset) {
    global.location = entry.number;
  }
}

}  // namespace

Layout AssignNumbers(ProgramScope& program, Diagnostics& diagnostics) {
  const Layout* given = program.options->layout;
  Layout layout = given != nullptr ? *given : Layout{};
  const std::vector<Claim> claims = CollectClaims(program, given != nullptr);
  const std::vector<size_t> entries = EnterClaims(claims, layout);
  NumberLayout(layout);
  if (given != nullptr) CheckPins(claims, entries, layout, diagnostics);
  for (size_t index = 0; index < claims.size(); ++index) {
    for (StageGlobal* global : claims[index].globals) {
      GiveNumber(layout.entries[entries[index]], *global);
    }
  }

  StageScope* producer = nullptr;
  for (StageScope& stage : program.stages) {
    NumberVaryings(producer, &stage);
    producer = &stage;
  }
  NumberVaryings(producer, nullptr);
  return layout;
}

}  // namespace glsl_link::linker
