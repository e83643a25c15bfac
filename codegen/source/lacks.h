// What HLSL and MSL have no form for, and SPIRV-Cross would not refuse: it would write GLSL's form,
// or leave a part out.
#pragma once

#include "codegen/source/target.h"
#include "ir/diagnostics.h"
#include "ir/module.h"

namespace glsl_link::codegen {

// Reports the stage, each such global and the first such operation. `module` is in Vulkan's form,
// with its blocks of inputs and outputs flattened.
void RefuseWhatTargetLacks(const ir::Module& module, const SourceTarget& target,
                           ir::Diagnostics& diagnostics);

}  // namespace glsl_link::codegen
