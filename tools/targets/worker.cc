// The rendering worker, drawing FOLDER/LEVEL.INDEX.spv in place of each stage that a link gives.
#include <fmt/core.h>

#include <cstring>
#include <fstream>
#include <iterator>
#include <string>

#include "tools/corpus/serve.h"
#include "tools/render/check.h"

int main(int count, char** words) {
  using namespace glsl_link;
  if (count != 2) return 1;
  const auto replace = [&](int level, render::Modules& modules) {
    for (size_t index = 0; index < modules.size(); ++index) {
      std::ifstream file(fmt::format("{}/{}.{}.spv", words[1], level, index), std::ios::binary);
      const std::string bytes(std::istreambuf_iterator<char>(file), {});
      modules[index].resize(bytes.size() / sizeof(uint32_t));
      std::memcpy(modules[index].data(), bytes.data(), modules[index].size() * sizeof(uint32_t));
    }
  };
  const render::CheckOptions options{
      .tolerance = {.outliers = 0.01F}, .announce = corpus::Announce, .tamper = replace};
  Linker linker;
  render::Lavapipe lavapipe;
  return render::Serve([&](Request request) {
    return render::CheckProgram(std::move(request), linker, lavapipe, options);
  });
}
