// Transform feedback: which outputs go where, whether the source or the host names them.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "ir/diagnostics.h"
#include "linker/scope/scope.h"

namespace glsl_link::linker {

struct Capture {
  // A member by its name, or else an element by its index.
  struct Step {
    std::string member;
    uint32_t element = 0;
  };

  std::string name;
  ir::Position position;
  size_t global = 0;       // In the stage's globals.
  std::vector<Step> path;  // From the global to the captured part.
  // SPIR-V can capture only a variable or a block's member. Another part needs a variable of its
  // own.
  bool needs_copy = false;
  uint32_t buffer = 0;
  uint32_t buffer_count = 1;  // Each element of an array of blocks goes to the next buffer.
  uint32_t offset = 0;
  Extent extent;
  uint32_t stream = 0;
};

struct CapturePlan {
  const StageScope* stage = nullptr;  // The last one before the rasteriser, if it can capture.
  std::vector<Capture> captures;
  std::map<uint32_t, uint32_t> strides;  // By buffer.
};

// Checks the rules of transform feedback on the way.
CapturePlan PlanCapture(const ProgramScope& program, ir::Diagnostics& diagnostics);

}  // namespace glsl_link::linker
