#include "linker/varyings/prune.h"

#include <optional>

#include "ir/opt/dead_code.h"

namespace glsl_link::linker::varyings {

using namespace ir;

void PruneDeadVaryings(std::span<Boundary> boundaries) {
  if (boundaries.empty()) return;
  std::optional<Liveness> later(FindLiveLanes(boundaries.back().consumer));
  for (size_t at = boundaries.size(); at-- > 0;) {
    Module& producer = boundaries[at].producer;
    ValueMap<LaneMask> unread;
    for (Varying& varying : boundaries[at].varyings) {
      if (varying.input) varying.read = later->ContentOf(varying.input);
      if (varying.pin || !varying.output) continue;
      // A varying whose lanes cannot move goes whole or not at all.
      if (varying.has_movable_lanes || varying.read == 0) unread[varying.output] = ~varying.read;
    }
    later.emplace(FindLiveLanes(producer, unread));
    for (Varying& varying : boundaries[at].varyings) {
      if (varying.output) varying.needed = later->ContentOf(varying.output);
    }
    RemoveDeadCode(producer, *later);
  }
}

}  // namespace glsl_link::linker::varyings
