// Where glslang's code is only right if a value passes through a temporary.
#pragma once

#include "ir/read/glsl/glslang.h"

namespace glsl_link::ir::glsl {

// GLSL evaluates a call's arguments once, from left to right, before the call (GLSL 6.1.1). glslang
// reads an argument that is a variable after all the others have run, and finds where a converted
// `out` argument goes after the call has returned. `result` is what it has made of a call.
void KeepArgumentOrder(glslang::TIntermTyped& result, glslang::TSymbolTable& symbols,
                       glslang::TIntermediate& tree);

// Inside a block, an array or a struct has another type in SPIR-V, with offsets and with integers
// for bools. GlslangToSpv converts it when it is stored in a variable, and not everywhere else.
// It also takes `?:` of arrays of vectors for one of vectors.
void CopyAggregates(glslang::TSymbolTable& symbols, glslang::TIntermediate& tree);
bool IsAggregateInBlock(const glslang::TIntermTyped& value);

}  // namespace glsl_link::ir::glsl
