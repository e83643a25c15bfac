#pragma once

#include "ir/module.h"

namespace glsl_link::ir {

// Needs: no calls. Unrolls a loop whose trips can be counted and which has one way out, where that
// pays: it makes no more code, or the source asks for it, or it turns the indices of a varying or
// of a small local array into constants. Returns whether it unrolled one.
bool UnrollLoops(Module& module);

}  // namespace glsl_link::ir
