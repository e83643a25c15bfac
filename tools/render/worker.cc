// Compares each program that it is given with its reference. --strict is for generated programs,
// which are defined in the first scenes, and of which no pixel may differ.
#include <string_view>

#include "tools/corpus/serve.h"
#include "tools/render/check.h"

int main(int count, char** words) {
  using namespace glsl_link;
  const bool strict = count > 1 && std::string_view(words[1]) == "--strict";
  const render::CheckOptions options{.scene_count = strict ? 2u : 4u,
                                     .spare_scene_count = strict ? 0u : 48u,
                                     .tolerance = {.outliers = strict ? 0 : 0.01f},
                                     .may_be_undefined = !strict,
                                     .announce = corpus::Announce};
  Linker linker({.memory_budget = size_t{8} << 20});
  render::Lavapipe lavapipe;
  return render::Serve([&](Request request) {
    return render::CheckProgram(std::move(request), linker, lavapipe, options);
  });
}
