#pragma once

#include "codegen/source/target.h"

namespace glsl_link::codegen {

// The output is whole only if no error is reported.
TargetOutput EmitHlsl(ir::Program program, const SourceTarget& target, const SourceOptions& options,
                      ir::Diagnostics& diagnostics);

}  // namespace glsl_link::codegen
