#include "ir/read/spirv/unit.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <optional>
#include <set>

#include "ir/literal_string.h"
#include "ir/read/spirv/describe.h"
#include "ir/read/spirv/reader.h"
#include "ir/read/spirv/validity.h"
#include "ir/read/spirv/words.h"
#include "ir/storage_buffers.h"
#include "ir/validator.h"

namespace glsl_link::ir {
namespace {

using spirv::kHeaderWords;
using spirv::kMagicNumber;

constexpr std::string_view kInvalid = "spirv";

// In this machine's byte order. Empty if the bytes are no SPIR-V.
std::vector<uint32_t> ToWords(std::string_view bytes) {
  if (bytes.size() % 4 != 0 || bytes.size() < kHeaderWords * 4) return {};
  std::vector<uint32_t> words(bytes.size() / 4);
  std::memcpy(words.data(), bytes.data(), bytes.size());
  if (words[0] == __builtin_bswap32(kMagicNumber)) {
    for (uint32_t& word : words) word = __builtin_bswap32(word);
  }
  if (words[0] != kMagicNumber) words.clear();
  return words;
}

struct Linkage {
  bool is_used = false;
  spirv::LinkageNames names;
};

// Stops at the first instruction that does not fit, which the validator then reports.
Linkage ScanLinkage(std::span<const uint32_t> words) {
  Linkage linkage;
  for (words = words.subspan(kHeaderWords); !words.empty();) {
    const uint32_t count = words[0] >> 16;
    if (count == 0 || count > words.size()) break;
    const Op op = OpFromSpirv(words[0] & 0xFFFF);
    if (op == Op::Capability && count == 2 && Capability{words[1]} == Capability::Linkage) {
      linkage.is_used = true;
    }
    if (op == Op::Decorate && count > 3 && Decoration{words[2]} == Decoration::LinkageAttributes) {
      linkage.names.emplace(LiteralString(words.subspan(3, count - 3)));
    }
    words = words.subspan(count);
  }
  return linkage;
}

std::string_view EnvironmentFor(uint32_t version) {
  if (version <= SpirvVersion(Environment::kVulkan11)) return "vulkan1.1";
  return version <= SpirvVersion(Environment::kVulkan12) ? "vulkan1.2" : "vulkan1.3";
}

// Reports what keeps `words` from being read for `environment`.
bool CheckWords(std::span<const uint32_t> words, const Linkage& linkage, Environment environment,
                const SourceFile& file, Diagnostics& diagnostics) {
  if (const std::optional<std::string> fault = FindInvalidity(words, linkage.is_used)) {
    diagnostics.Error(kInvalid, {&file}, "invalid SPIR-V: " + *fault);
    return false;
  }
  const uint32_t version = words[1];
  if (version <= SpirvVersion(environment)) return true;
  diagnostics.Error("target-env", {&file},
                    fmt::format("SPIR-V {}.{} needs --target-env={}", version >> 16,
                                version >> 8 & 0xFF, EnvironmentFor(version)));
  return false;
}

std::optional<std::string> FindUnlinkable(const std::vector<Module>& modules) {
  std::set<Stage> stages;
  for (const Module& module : modules) {
    // SPIRV-Tools misses some faults, such as a function with too few parameters.
    if (std::optional<std::string> fault = Validate(module)) return fault;
    if (module.Has(Capability::Kernel) || module.Has(Capability::Addresses)) {
      return "it is an OpenCL kernel, not a shader";
    }
    if (!stages.insert(module.stage).second) {
      return fmt::format("it has several {} entry points, and a program has one",
                         Name(module.stage));
    }
  }
  return std::nullopt;
}

}  // namespace

std::vector<std::shared_ptr<const Unit>> ReadSpirvUnits(std::string name, std::string_view bytes,
                                                        Environment environment,
                                                        Diagnostics& diagnostics) {
  const auto file = std::make_shared<const SourceFile>(SourceFile{std::move(name)});
  diagnostics.Keep(file);
  const std::vector<uint32_t> words = ToWords(bytes);
  if (words.empty()) {
    diagnostics.Error(kInvalid, {file.get()},
                      "this is not a SPIR-V binary, which is made of 32-bit words and starts with "
                      "the magic number");
    return {};
  }
  const Linkage linkage = ScanLinkage(words);
  if (!CheckWords(words, linkage, environment, *file, diagnostics)) return {};
  std::vector<Module> modules = ReadSpirvStages(
      words, file.get(), [](std::string_view) { return nullptr; }, diagnostics);
  if (const std::optional<std::string> reason = FindUnlinkable(modules)) {
    diagnostics.Error(kInvalid, {file.get()}, "this SPIR-V cannot be linked: " + *reason);
    return {};
  }

  std::vector<std::shared_ptr<const Unit>> units;
  for (Module& module : modules) {
    module.spirv_version = SpirvVersion(environment);
    if (module.spirv_version >= SpirvVersion(Environment::kVulkan11)) UseStorageBufferClass(module);
    if (module.entry) module[module.entry].name = "main";
    std::optional<Declarations> declarations = spirv::Describe(module, linkage.names, {file.get()});
    if (!declarations) {
      diagnostics.Error(kInvalid, {file.get()},
                        "this SPIR-V cannot be linked: its types have too many members");
      return {};
    }
    units.push_back(std::make_shared<const Unit>(Unit{
        .files = {file}, .declarations = std::move(*declarations), .module = std::move(module)}));
  }
  return units;
}

std::shared_ptr<const Unit> CopyLibraryIntoStage(const Unit& library, Stage stage) {
  Unit copy{.files = library.files,
            .declarations = library.declarations,
            .module = library.module.Clone()};
  copy.module.stage = stage;
  return std::make_shared<const Unit>(std::move(copy));
}

}  // namespace glsl_link::ir
