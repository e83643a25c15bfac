// Texture and image operations that SPIRV-Cross would translate to something else, without a word.
#pragma once

#include <cstdint>

#include "ir/module.h"

namespace glsl_link::codegen {

// The bits of SPIR-V's image operands.
enum ImageOperand : uint32_t {
  kBiasOperand = 0x1,
  kLodOperand = 0x2,
  kGradOperand = 0x4,
  kConstOffsetOperand = 0x8,
  kOffsetOperand = 0x10,
  kConstOffsetsOperand = 0x20,
  kMinLodOperand = 0x80,
};

// A sample, a fetch or a gather.
inline bool IsLookup(ir::Op op) {
  return op >= ir::Op::ImageSampleImplicitLod && op <= ir::Op::ImageDrefGather;
}

// Whether a lookup has any of `operands`.
inline bool HasOperand(const ir::Instruction& lookup, uint32_t operands) {
  return !lookup.literals.empty() && (lookup.literals[0] & operands) != 0;
}

// Of the image that an operation takes first; null if it takes none.
const ir::ImageShape* ShapeOf(const ir::Module& module, const ir::Instruction& operation);

// Whether a shadow lookup has a bias, a level of detail or a gradient that may not be zero.
bool ChoosesLevel(const ir::Module& module, const ir::Instruction& shadow_lookup);

// Makes each textureGatherOffsets four gathers.
void ExpandGatherOffsets(ir::Module& module);

// Makes a load from an image of fewer than four channels give 0 for green and blue, and 1 for
// alpha.
void FillMissingChannels(ir::Module& module);

}  // namespace glsl_link::codegen
