#include "linker/varyings/written_lanes.h"

#include <algorithm>

#include "ir/walk.h"

namespace glsl_link::linker::varyings {

using namespace ir;

ValueMap<LaneWrites> FindWrittenLanes(const Module& module) {
  ValueMap<LaneWrites> written;
  uint32_t vertex = 0;
  ForEachInstruction(module, [&](Value value) {
    const Instruction& store = module[value];
    vertex += store.op == Op::EmitVertex || store.op == Op::EmitStreamVertex ? 1 : 0;
    if (store.op != Op::Store || module.StorageOf(store.args[0]) != StorageClass::Output) return;
    const Value output = RootOf(module, store.args[0]);
    const Type type = module.TypeOf(store.args[1]);
    const Type vector = module.InnermostOf(output);
    const bool is_one_lane = module[vector].is_vector() && module[type].is_scalar();
    const std::optional<uint64_t> only =
        is_one_lane ? module.BitsOf(module[store.args[0]].args.back()) : std::nullopt;
    for (uint32_t lane = 0; lane < module.types.LaneCount(vector); ++lane) {
      if (only && only != lane) continue;
      // An array that is stored whole is its own source, which nothing can move.
      const Lane source = module[type].is_array()
                              ? Lane{value, lane}
                              : SourceOf(module, {store.args[1], is_one_lane ? 0 : lane});
      if (source.value) written[output][lane].push_back({vertex, source});
    }
  });
  return written;
}

std::optional<Lane> OnlySource(const std::vector<LaneWrite>& writes) {
  if (writes.empty()) return Lane{};
  const bool agree =
      std::ranges::count(writes, writes[0].source, &LaneWrite::source) == std::ssize(writes);
  return agree ? std::optional(writes[0].source) : std::nullopt;
}

}  // namespace glsl_link::linker::varyings
