#pragma once

#include <cstdint>

#include "ir/diagnostics.h"
#include "ir/module.h"

namespace glsl_link::lowering {

// The sampler that a combined variable samples with: none if its texture is only fetched from.
struct CombinedSampler {
  ir::Value variable;
  uint32_t element = 0;
};

// For OpenGL, which has no separate textures and samplers. Replaces them with one combined variable
// for each pair that is used together. It has the texture's symbol and dimensions.
ir::ValueMap<CombinedSampler> CombineSamplers(ir::Module& module, ir::Diagnostics& diagnostics);

}  // namespace glsl_link::lowering
