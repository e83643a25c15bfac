#pragma once

#include "ir/diagnostics.h"
#include "ir/module.h"

namespace glsl_link::lowering {

// Desktop OpenGL lets attributes share a location, and counts only one for a dvec4. No other API
// does.
void RefuseOverlappingAttributes(const ir::Module& module, ir::Diagnostics& diagnostics);

}  // namespace glsl_link::lowering
