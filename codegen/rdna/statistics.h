// What the RDNA2 back end reports about a program, as plain data.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "ir/source.h"

namespace glsl_link::codegen::rdna {

struct InstructionMix {
  uint32_t vector_alu = 0;
  uint32_t scalar_alu = 0;
  uint32_t vector_memory = 0;  // Buffers, images and scratch.
  uint32_t scalar_memory = 0;
  uint32_t lds = 0;
  uint32_t interpolation = 0;
  uint32_t exports = 0;
  uint32_t branches = 0;
  uint32_t waits = 0;
  uint32_t other = 0;
};

// One function of the ELF. With tessellation or geometry it runs two of the program's stages.
struct StageStatistics {
  std::string symbol;  // "_amdgpu_ps_main".
  std::vector<ir::Stage> stages;
  uint32_t vgprs = 0;
  uint32_t sgprs = 0;
  uint32_t waves = 0;  // That fit on a SIMD at once, of 16.
  uint32_t lds_bytes = 0;
  uint32_t scratch_bytes = 0;  // For each lane.
  uint32_t spilled_vgprs = 0;
  uint32_t spilled_sgprs = 0;
  uint32_t code_bytes = 0;
  uint32_t instructions = 0;
  InstructionMix mix;
};

}  // namespace glsl_link::codegen::rdna
