// What a compute unit offers: its registers, and what its scalar unit can do.
#pragma once

#include <cstdint>

#include "codegen/rdna/machine/machine.h"

namespace glsl_link::codegen::rdna {

inline constexpr uint32_t kMaxWaves = 16;  // On a SIMD.
inline constexpr uint32_t kLdsBytes = 64 * 1024;

// The most that one wave may take.
struct RegisterLimits {
  uint32_t vgprs = 256;
  uint32_t sgprs = kSpareSgprs;
};

// How many waves fit on a SIMD when each has this many VGPRs.
uint32_t WavesFor(uint32_t vgprs);

// The most VGPRs that each of this many waves can have.
uint32_t VgprsFor(uint32_t waves);

// The scalar opcode that does what `instruction` does, or its own opcode if there is none.
Opcode ScalarTwin(const Instruction& instruction);

}  // namespace glsl_link::codegen::rdna
