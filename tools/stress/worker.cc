// Links each program that it is given. Answers "linked", "refused" or "fault", and why.
#include <cstring>
#include <set>
#include <span>
#include <spirv-tools/libspirv.hpp>
#include <spirv/unified1/spirv.hpp>

#include "api/glsl_link.h"
#include "tools/corpus/request.h"

namespace glsl_link::stress {
namespace {

// Patches have locations of their own, but Debian's validator holds them against the vertices'.
void MovePatchLocations(std::span<uint32_t> words) {
  constexpr size_t kHeaderWords = 5;
  constexpr uint32_t kDistance = 1024;
  std::set<uint32_t> patches;  // Variables, and the types of those whose members are patches.
  std::vector<std::pair<uint32_t, uint32_t*>> locations;
  for (words = words.subspan(kHeaderWords); !words.empty(); words = words.subspan(words[0] >> 16)) {
    const uint32_t op = words[0] & spv::OpCodeMask;
    if (op == spv::OpDecorate || op == spv::OpMemberDecorate) {
      const size_t kind = op == spv::OpDecorate ? 2 : 3;
      if (words[kind] == spv::DecorationPatch) patches.insert(words[1]);
      if (words[kind] == spv::DecorationLocation)
        locations.emplace_back(words[1], &words[kind + 1]);
    }
    if (op == spv::OpTypeArray && patches.contains(words[2])) patches.insert(words[1]);
    if (op == spv::OpTypePointer && patches.contains(words[3])) patches.insert(words[1]);
    if (op == spv::OpVariable && patches.contains(words[1])) patches.insert(words[2]);
  }
  for (const auto& [owner, location] : locations) {
    if (patches.contains(owner)) *location += kDistance;
  }
}

std::optional<std::string> ComplaintAbout(const std::string& bytes, Environment environment) {
  constexpr spv_target_env kEnvironments[] = {SPV_ENV_VULKAN_1_0, SPV_ENV_VULKAN_1_1,
                                              SPV_ENV_VULKAN_1_2, SPV_ENV_VULKAN_1_3,
                                              SPV_ENV_OPENGL_4_5};
  std::vector<uint32_t> words(bytes.size() / 4);
  std::memcpy(words.data(), bytes.data(), 4 * words.size());
  MovePatchLocations(words);
  spvtools::SpirvTools tools(kEnvironments[static_cast<size_t>(environment)]);
  std::optional<std::string> complaint;
  tools.SetMessageConsumer([&](auto, auto, const auto&, const char* text) { complaint = text; });
  spvtools::ValidatorOptions options;
  options.SetScalarBlockLayout(true);
  return tools.Validate(words.data(), words.size(), options) ? std::nullopt : complaint;
}

corpus::Words LinkAndInspect(Linker& linker, const Request& request) {
  const Result result = linker.Link(request);
  const Diagnostic* first_error = nullptr;
  for (const Diagnostic& diagnostic : result.diagnostics) {
    if (diagnostic.rule == "internal") return {"fault", "internal: " + diagnostic.text};
    if (diagnostic.severity == Severity::kError && !first_error) first_error = &diagnostic;
  }
  if (result.ok() == (first_error != nullptr)) return {"fault", "the status belies the errors"};
  if (first_error) return {"refused", Format({*first_error})};
  for (const Output& output : result.outputs) {
    if (!output.suffix.ends_with(".spv")) continue;
    if (auto complaint = ComplaintAbout(output.bytes, request.options.environment)) {
      return {"fault", "spirv-val: " + *complaint};
    }
  }
  return {"linked", ""};
}

}  // namespace
}  // namespace glsl_link::stress

int main() {
  using namespace glsl_link;
  Linker linker({.memory_budget = size_t{8} << 20});
  return corpus::ServeLines([&](const corpus::Words& words) {
    return stress::LinkAndInspect(linker, corpus::ReadRequest(words));
  });
}
