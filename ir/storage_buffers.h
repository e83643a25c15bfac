#pragma once

#include "ir/module.h"

namespace glsl_link::ir {

// Moves buffer blocks from the Uniform storage class to their own, which SPIR-V has from 1.3 on,
// and demands from 1.4 on.
void UseStorageBufferClass(Module& module);

}  // namespace glsl_link::ir
