// glslang's tree to a module, by way of GlslangToSpv and our reader of SPIR-V.
#pragma once

#include <optional>

#include "ir/declarations.h"
#include "ir/module.h"
#include "ir/read/glsl/glslang.h"
#include "ir/read/glsl/preprocess/tokenized_source.h"
#include "ir/read/glsl/report.h"

namespace glsl_link::ir::glsl {

// Gives the module the form that ir/unit.h states, and points `declarations` at its variables and
// functions.
std::optional<Module> Translate(glslang::TIntermediate& tree, const TokenizedSource& source,
                                Environment environment, Declarations& declarations,
                                Report& report);

}  // namespace glsl_link::ir::glsl
