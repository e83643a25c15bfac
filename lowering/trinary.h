#pragma once

#include "ir/module.h"

namespace glsl_link::lowering {

// Writes min3, max3 and mid3 with min and max, which every target and every device has.
void ExpandTrinaryFunctions(ir::Module& module);

}  // namespace glsl_link::lowering
