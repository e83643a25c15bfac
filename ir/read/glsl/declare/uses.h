// Finds where a file reads and writes its globals, and what its functions call.
#pragma once

#include "ir/read/glsl/declare/collector.h"

namespace glsl_link::ir::glsl {

// So that the tree is walked once, this also gives each implicitly sized local its size, and
// reports the faults that only the finished tree shows.
void FindUses(glslang::TIntermAggregate& root, const TokenizedSource& source, Collector& collector,
              Report& report);

}  // namespace glsl_link::ir::glsl
