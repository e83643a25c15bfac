// Changes to a stage that only HLSL needs.
#pragma once

#include "ir/module.h"

namespace glsl_link::codegen {

// Gives interpolateAtOffset the whole sixteenths of a pixel that HLSL takes. The module is then fit
// only for SPIRV-Cross.
void SnapInterpolationOffsets(ir::Module& module);

// A list in braces can only start a variable, but SPIRV-Cross declares a value that leaves its
// region before that region. So each new struct or array leaves as a copy.
void CopyAggregatesThatLeave(ir::Module& module);

// Rewrites three forms that FXC refuses: a case that ends in `discard` (its error X3533),
// `continue` in a switch (X3708), and a store into a vector or a matrix by a variable index
// (X3500).
void AvoidWhatFxcRefuses(ir::Module& module);

}  // namespace glsl_link::codegen
