#pragma once

#include <vector>

#include "codegen/rdna/machine/abi.h"
#include "ir/program.h"

namespace glsl_link::codegen::rdna {

// Each set's bindings follow each other in its table, in the order of their numbers. Declarations
// that share a binding share its descriptors. Throws Unsupported.
std::vector<Binding> LayOutBindings(const ir::Program& program);

}  // namespace glsl_link::codegen::rdna
