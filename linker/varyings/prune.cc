#include "linker/varyings/prune.h"

#include "ir/opt/dead_code.h"

namespace glsl_link::linker::varyings {

using namespace ir;

void PruneDeadVaryings(std::span<Boundary> boundaries) {
  for (size_t at = boundaries.size(); at-- > 0;) {
    Module& producer = boundaries[at].producer;
    ValueMap<LaneMask> unread;
    bool has_unread = false;
    for (Varying& varying : boundaries[at].varyings) {
      if (!varying.output) continue;
      varying.needed = AllContent(producer, varying.output);
      // A varying whose lanes cannot move goes whole or not at all.
      if (varying.pin || (!varying.has_movable_lanes && varying.read != 0)) continue;
      unread[varying.output] = varying.needed & ~varying.read;
      has_unread |= varying.needed != varying.read;
    }
    if (!has_unread) continue;
    const Liveness liveness = FindLiveLanes(producer, unread);
    for (Varying& varying : boundaries[at].varyings) {
      if (varying.output) varying.needed = liveness.ContentOf(varying.output);
    }
    if (at > 0) boundaries[at - 1].NoteReads(liveness);
    RemoveDeadCode(producer, liveness);
  }
}

}  // namespace glsl_link::linker::varyings
