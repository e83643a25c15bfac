// What the earlier stage writes to each lane of its outputs.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "ir/module.h"
#include "ir/opt/lanes.h"

namespace glsl_link::linker::varyings {

struct LaneWrite {
  uint32_t vertex = 0;  // How many vertices the code emits before this, reading from the top.
  ir::Lane source;

  auto operator<=>(const LaneWrite&) const = default;
};

// Writes of an undefined lane are left out.
using LaneWrites = std::array<std::vector<LaneWrite>, 4>;

// Needs: no calls. For each output that is a scalar or a vector for each vertex.
ir::ValueMap<LaneWrites> FindWrittenLanes(const ir::Module& module);

// The source of all of `writes`, if they have the same. It has no value if there are none.
std::optional<ir::Lane> OnlySource(const std::vector<LaneWrite>& writes);

}  // namespace glsl_link::linker::varyings
