#pragma once

#include "ir/module.h"

namespace glsl_link::codegen {

// ESSL 1.00's appendix A, which WebGL 1 enforces, allows a loop's header only its counter. Keeps
// every other value that a counted loop carries in a local variable.
void LeaveOnlyCountersInLoops(ir::Module& module);

}  // namespace glsl_link::codegen
