#pragma once

#include "ir/diagnostics.h"
#include "ir/program.h"

namespace glsl_link::lowering {

// Makes OpenGL's legacy attributes, varyings and fragment outputs ordinary ones, with locations,
// under their own names. They behave as under OpenGL's initial state: colours are clamped, and back
// colours and gl_ClipVertex have no effect, which a warning says.
void ConvertLegacyBuiltIns(ir::Program& program, ir::Diagnostics& diagnostics);

// The same for gl_FragColor and gl_FragData alone.
void ConvertLegacyFragmentOutputs(ir::Module& module);

}  // namespace glsl_link::lowering
