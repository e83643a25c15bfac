#include "ir/source.h"

namespace glsl_link::ir {

std::string_view Name(Stage stage) {
  constexpr std::string_view kNames[kStageCount] = {"vertex",
                                                    "tessellation control",
                                                    "tessellation evaluation",
                                                    "geometry",
                                                    "task",
                                                    "mesh",
                                                    "fragment",
                                                    "compute"};
  return kNames[static_cast<size_t>(stage)];
}

std::string_view Suffix(Stage stage) {
  constexpr std::string_view kSuffixes[kStageCount] = {"vert", "tesc", "tese", "geom",
                                                       "task", "mesh", "frag", "comp"};
  return kSuffixes[static_cast<size_t>(stage)];
}

uint32_t SpirvVersion(Environment environment) {
  constexpr uint32_t kVersions[] = {0x10000, 0x10300, 0x10500, 0x10600, 0x10000};
  return kVersions[static_cast<size_t>(environment)];
}

}  // namespace glsl_link::ir
