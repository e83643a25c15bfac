// GlslangToSpv passes a struct that holds a sampler by reference, so a function that wrote to its
// other members would write to the caller's uniform.
#pragma once

#include <set>

#include "ir/read/glsl/glslang.h"

namespace glsl_link::ir::glsl {

// Gives those members of `parameters`, which are symbols' ids, a local copy. Where that cannot
// be done, as when the struct is passed on, it reports to `parser`.
void CopyWrittenMembers(const std::set<long long>& parameters, glslang::TSymbolTable& symbols,
                        glslang::TParseContext& parser);

}  // namespace glsl_link::ir::glsl
