// Turns a function's structured control flow graph into a tree of regions.
#pragma once

#include "ir/read/spirv/block_reader.h"

namespace glsl_link::ir::spirv {

// `words` stand after the function's first OpLabel, `label`, and are taken through its
// OpFunctionEnd.
void ReadBody(Words& words, uint32_t label, Function& function, Module& module, Ids& ids,
              BlockReader& block_reader);

}  // namespace glsl_link::ir::spirv
