// Code that does the work of OpenGL's fixed function, for targets that have none. Where that work
// depends on OpenGL's state, a loose uniform stands for the state, and its zero is the initial one.
#pragma once

#include <cstdint>

#include "ir/module.h"

namespace glsl_link::lowering {

inline constexpr char kTwoSidedName[] = "glsl_link_TwoSided";      // GL_VERTEX_PROGRAM_TWO_SIDE.
inline constexpr char kClipPlanesName[] = "glsl_link_ClipPlanes";  // Zero where one is disabled.

// Clamps a colour to [0, 1] as each vertex leaves the stage.
void ClampColor(ir::Module& module, ir::Value output);

// Needs: `front` is only loaded. Makes a fragment stage read `back` in its place, in a primitive
// that faces away while two-sided colour is on.
void ChooseColorByFace(ir::Module& module, ir::Value front, ir::Value back);

// Writes the distances of `clip_vertex` from `count` planes to gl_ClipDistance.
void ClipByPlanes(ir::Module& module, ir::Value clip_vertex, uint32_t count);

// Replaces a fragment output with an array of `count` equal colours, which it returns.
ir::Value BroadcastColor(ir::Module& module, ir::Value output, uint32_t count);

}  // namespace glsl_link::lowering
