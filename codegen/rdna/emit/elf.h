#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "codegen/rdna/emit/encode.h"

namespace glsl_link::codegen::rdna {

struct ElfFunction {
  std::string symbol;
  Encoding encoding;
};

// A relocatable AMDGPU object for PAL and gfx1030, with `metadata` as its one note.
std::vector<uint8_t> WriteElf(std::span<const ElfFunction> functions, std::string_view metadata);

}  // namespace glsl_link::codegen::rdna
