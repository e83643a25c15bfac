#pragma once

#include <string>

#include "codegen/rdna/emit/encode.h"
#include "codegen/rdna/machine/abi.h"
#include "codegen/rdna/statistics.h"

namespace glsl_link::codegen::rdna {

// The function in LLVM's assembly syntax. Comments give its statistics, the source lines, and how
// many VGPRs and SGPRs are live after each instruction.
std::string WriteListing(const Shader& shader, const Encoding& encoding,
                         const StageStatistics& statistics);

}  // namespace glsl_link::codegen::rdna
