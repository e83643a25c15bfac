// The second half of a link: from stages that agree with each other to the smallest program that
// does the same.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "ir/diagnostics.h"
#include "ir/pass_runner.h"
#include "ir/program.h"

namespace glsl_link::linker {

// What the targets of a program can do with varyings.
struct VaryingSupport {
  bool flat = true;            // Has flat interpolation and integer varyings.
  bool fragment_highp = true;  // The fragment stage computes as precisely as the vertex stage.
  uint32_t max_slots = 32;

  bool operator==(const VaryingSupport&) const = default;
};

struct OptimizeOptions {
  int level = 1;
  VaryingSupport support;
  std::vector<std::string> keep;  // Varyings to leave alone: "name", "Block" or "Block.member".
  bool explain = false;           // Fills Program::interfaces.
};

// Flattens the blocks between stages, and replaces with zero an input that no output feeds. From
// level 1 on it inlines every call, optimises, and removes and packs varyings. Last, it checks that
// they fit; if not, or if the program is too large to inline, it reports that and returns false.
bool Optimize(ir::Program& program, const OptimizeOptions& options, ir::PassRunner& runner,
              ir::Diagnostics& diagnostics);

}  // namespace glsl_link::linker
