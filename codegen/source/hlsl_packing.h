#pragma once

#include "ir/module.h"

namespace glsl_link::codegen {

// HLSL packs a struct's members tighter than std140 does, and has `packoffset` only outside
// structs. Widens each member of a uniform block's structs until the next one falls at its own
// offset.
void FillStructGaps(ir::Module& module);

}  // namespace glsl_link::codegen
