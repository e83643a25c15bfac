#pragma once

#include "ir/module.h"

namespace glsl_link::lowering {

// Makes rectangle textures and images 2D. Where one is sampled, the coordinates and gradients are
// divided by its size.
void ConvertRectangleTextures(ir::Module& module);

}  // namespace glsl_link::lowering
