// One stage to GLSL text.
#pragma once

#include <string>

#include "codegen/source/glsl_features.h"
#include "ir/diagnostics.h"
#include "ir/module.h"

namespace glsl_link::codegen {

// Declares every global, under its own name and with a layout for each of its decorations. A block
// without a name has no instance name, and a variable named "gl_..." is OpenGL's to declare.
std::string TranslateToGlsl(const ir::Module& module, const GlslLanguage& language, bool debug_info,
                            ir::Diagnostics& diagnostics);

}  // namespace glsl_link::codegen
