#pragma once

#include <span>
#include <string>

#include "codegen/rdna/machine/abi.h"
#include "codegen/rdna/statistics.h"

namespace glsl_link::codegen::rdna {

// The content of the ELF's note: PAL's pipeline metadata, version 3.0, and our resource ABI.
std::string WriteMetadata(std::span<const Shader> shaders,
                          std::span<const StageStatistics> statistics, const PipelineState& state);

}  // namespace glsl_link::codegen::rdna
