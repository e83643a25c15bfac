#pragma once

#include <cstdint>

#include "ir/program.h"

namespace glsl_link::lowering {

// Gives gl_FragColor, gl_FragData and their dual-source twins locations, and the number of elements
// that reach a draw buffer. Where OpenGL broadcasts gl_FragColor, it goes to all `draw_buffers`.
void PlaceLegacyFragmentOutputs(ir::LinkedStage& fragment, int32_t draw_buffers);

}  // namespace glsl_link::lowering
