#pragma once

#include "ir/module.h"

namespace glsl_link::codegen {

// Rewrites the forms that SPIRV-Cross would turn into poor or invalid text.
void PrepareForTranslation(ir::Module& module);

}  // namespace glsl_link::codegen
