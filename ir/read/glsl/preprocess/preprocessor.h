// Source text to the tokens that the parser reads.
//
// This stands in for glslang's preprocessor, which reads a preamble for each file, takes a virtual
// call for each character, and bounds neither its recursion nor its output. With all tokens known
// before parsing, only the built-ins that they name need to be declared.
#pragma once

#include "ir/read/glsl/compile.h"
#include "ir/read/glsl/preprocess/tokenized_source.h"
#include "ir/read/glsl/report.h"

namespace glsl_link::ir::glsl {

TokenizedSource Preprocess(const GlslSource& source, const CompileOptions& options, Report& report);

}  // namespace glsl_link::ir::glsl
