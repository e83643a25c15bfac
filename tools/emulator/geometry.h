// Everything before the rasteriser: the hull stage, the tessellator and the primitive shader.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "tools/emulator/host.h"

namespace glsl_link::emulator {

// A vertex's exports, by target. A channel that was not exported holds garbage.
using Vertex = std::map<std::string, Channels>;
using Primitive = std::vector<Vertex>;

// The fields of VGT_TF_PARAM, and each patch's factors as the ring holds them.
struct TessellatorInput {
  uint32_t domain = 0;
  uint32_t partitioning = 0;
  uint32_t topology = 0;
  std::vector<std::vector<uint32_t>> factors;
};
struct DomainPoint {
  uint32_t patch = 0;
  uint32_t u = 0, v = 0;  // Floats.
};
// Gives the corners of each primitive, in order.
using Tessellator = std::function<std::vector<DomainPoint>(const TessellatorInput&)>;

std::vector<Primitive> RunGeometry(Host& host, const Tessellator& tessellator);

}  // namespace glsl_link::emulator
