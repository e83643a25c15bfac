#pragma once

#include "ir/diagnostics.h"
#include "ir/module.h"

namespace glsl_link::lowering {

inline constexpr uint64_t kMaxInlinedInstructions = 1'000'000;

// Needs: no imports and no recursion. Leaves: only the entry point, which returns only at its end.
// Reports a stage that would be larger than the limit, and returns false.
bool InlineCalls(ir::Module& module, ir::Diagnostics& diagnostics);

}  // namespace glsl_link::lowering
