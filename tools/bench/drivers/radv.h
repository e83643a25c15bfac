// Mesa's Vulkan driver for AMD, which compiles for a chip that is not there.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "tools/bench/drivers/stopwatch.h"

namespace glsl_link::bench {

struct PeerModule {
  std::string stage;  // Such as "vert".
  std::vector<uint32_t> words;
};

// Times only the making of the pipeline. Throws std::runtime_error if there can be none.
void CompileWithRadv(const std::vector<PeerModule>& modules, Stopwatch& stopwatch);

// For each hardware stage, its bytes of code and its waves on a SIMD, counted in waves of 32.
std::vector<std::string> MeasureWithRadv(const std::vector<PeerModule>& modules);

std::string RadvVersion();

}  // namespace glsl_link::bench
