#pragma once

#include <vector>

#include "codegen/rdna/machine/abi.h"
#include "ir/program.h"

namespace glsl_link::codegen::rdna {

// Makes a shader for each hardware stage, in pipeline order, and fills in the state that they need.
// Needs: in each module one function, which returns only at its end. Throws Unsupported.
std::vector<Shader> Scalarize(const ir::Program& program, PipelineState& state);

}  // namespace glsl_link::codegen::rdna
