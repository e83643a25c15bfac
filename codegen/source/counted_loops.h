// ESSL 1.00's appendix A, which WebGL 1 enforces, limits the form of loops and of indices. These
// keep an optimised program within it, if its source was.
#pragma once

#include <vector>

#include "ir/module.h"

namespace glsl_link::codegen {

// A loop's header may hold only its counter. Keeps every other value that a counted loop carries or
// gives in a local variable.
void LeaveOnlyCountersInLoops(ir::Module& module);

// An index may name only constants and counters. Gives the parts of each such index, which must be
// written out wherever they are used.
std::vector<ir::Value> FindCountedIndices(const ir::Module& module);

}  // namespace glsl_link::codegen
