// A linked program to machine code for AMD RDNA2 (gfx1030, wave64). docs/rdna.md gives the ABI.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "codegen/rdna/statistics.h"
#include "ir/diagnostics.h"
#include "ir/pass_runner.h"
#include "ir/program.h"

namespace glsl_link::codegen::rdna {

struct Options {
  // Also writes assembly text, with source lines and live registers, which llvm-mc assembles to
  // the ELF's code.
  bool listing = false;
  // A stage that needs more registers spills. Tests lower these to force that.
  uint32_t vgpr_limit = 256;  // At least 16.
  uint32_t sgpr_limit = 104;  // At least 40.
};

struct Binary {
  std::vector<uint8_t> elf;
  std::string listing;
  std::vector<StageStatistics> stages;  // In pipeline order.
};

// `program` is in Vulkan's form, as for the spirv target, at any -O level; its stages are changed.
// Specialisation constants take their default values.
// What the target cannot express is an error, with its position and the rule "rdna-unsupported".
std::optional<Binary> Compile(ir::Program program, const Options& options, ir::PassRunner& runner,
                              ir::Diagnostics& diagnostics);

}  // namespace glsl_link::codegen::rdna
