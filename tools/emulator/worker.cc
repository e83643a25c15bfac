// The worker of `./dev emulator`. With --strict no pixel may differ.
#include <string_view>

#include "tools/corpus/serve.h"
#include "tools/emulator/check.h"

int main(int count, char** words) {
  using namespace glsl_link;
  const bool strict = count > 1 && std::string_view(words[1]) == "--strict";
  const emulator::CheckOptions options{.scene_count = strict ? 1U : 2U,
                                       .attempts = strict ? 1U : 4U,
                                       .tolerance = {.outliers = strict ? 0 : 0.01F},
                                       .announce = corpus::Announce};
  Linker linker({.memory_budget = size_t{8} << 20});
  render::Lavapipe lavapipe;
  return render::Serve([&](Request request) {
    return emulator::CheckProgram(std::move(request), linker, lavapipe, options);
  });
}
