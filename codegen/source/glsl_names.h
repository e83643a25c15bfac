// One plan of names for all the stages of a GLSL program.
#pragma once

#include <string_view>
#include <vector>

#include "codegen/output.h"
#include "codegen/source/glsl_interface.h"
#include "codegen/spirv/opengl_form.h"
#include "ir/diagnostics.h"
#include "ir/program.h"

namespace glsl_link::codegen {

// Gives each uniform and each varying one name, the same in every stage, and reports the names.
// What the host of an OpenGL source asks for by name keeps that name, or is an error.
std::vector<Placement> PlanGlslNames(ir::Dialect dialect, const GlslLanguage& language,
                                     const GlslInterface& interface,
                                     const std::vector<OpenGlUniform>& uniforms,
                                     ir::Diagnostics& diagnostics);

// Reports a global whose name hides a built-in function that `text` calls.
void CheckHiddenFunctions(const ir::Module& module, std::string_view text,
                          const GlslLanguage& language, ir::Diagnostics& diagnostics);

}  // namespace glsl_link::codegen
