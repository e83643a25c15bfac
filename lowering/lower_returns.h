#pragma once

#include "ir/module.h"

namespace glsl_link::lowering {

// Leaves: no return but the function's last instruction. The value goes through a local.
void LowerReturns(ir::Module& module, ir::Function& function);

}  // namespace glsl_link::lowering
