// Finds where a file reads and writes its globals, and what its functions call.
#pragma once

#include "ir/read/glsl/collector.h"

namespace glsl_link::ir::glsl {

// Also gives each implicitly sized local its size.
void FindUses(glslang::TIntermAggregate& root, const TokenizedSource& source, Collector& collector,
              Report& report);

}  // namespace glsl_link::ir::glsl
