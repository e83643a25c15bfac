#pragma once

#include "codegen/source/glsl_features.h"
#include "ir/module.h"

namespace glsl_link::codegen {

// Requires of `language` all that the module's declarations and code use. SPIRV-Cross would write
// most of it into any version, and leave the refusal to the driver.
void RequireFeatures(const ir::Module& module, GlslLanguage& language);

}  // namespace glsl_link::codegen
