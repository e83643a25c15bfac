#include "tools/render/check.h"

#include <fmt/core.h>

#include <cstring>
#include <optional>
#include <stdexcept>
#include <vector>

#include "tools/render/opengl.h"
#include "tools/render/stock_glslang.h"

namespace glsl_link::render {
namespace {

using enum Verdict::Outcome;

constexpr int kLevelCount = 3;

// None for a library.
std::optional<Stage> StageOfSource(const Source& source) {
  if (source.stage) return source.stage;
  std::string_view name = source.name;
  if (name.ends_with(".glsl")) name.remove_suffix(std::string_view(".glsl").size());
  return StageOfSuffix(name.substr(name.rfind('.') + 1));
}

class ProgramCheck {
 public:
  ProgramCheck(Request request, Lavapipe& lavapipe, const CheckOptions& options)
      : request_(std::move(request)), lavapipe_(lavapipe), options_(options) {}

  Verdict Run(Linker& linker) {
    if (auto refusal = LinkEveryLevel(linker)) return {kRefused, "", *refusal};
    try {
      ChooseScenes();
    } catch (const std::runtime_error& error) {
      return {kUnrunnable, "", error.what()};
    }
    for (int level = 0; level < kLevelCount; ++level) {
      if (level > 0 && levels_[level] == levels_[level - 1]) continue;
      try {
        if (auto difference = Compare(level)) return {kDiffers, reference_, *difference};
      } catch (const std::runtime_error& error) {
        return {kInvalid, reference_, fmt::format("-O{}: {}", level, error.what())};
      }
    }
    return {varies_ ? kSame : kBlank, reference_, reference_ == "-O0" ? passed_over_ : ""};
  }

 private:
  std::optional<std::string> LinkEveryLevel(Linker& linker) {
    request_.options.validate_ir = true;
    request_.options.warnings = false;
    for (int level = 0; level < kLevelCount; ++level) {
      options_.announce(fmt::format("the link at -O{}", level));
      request_.options.optimization = level;
      request_.options.targets = {"spirv"};
      if (level == 0) request_.options.targets.emplace_back("json");
      const Result result = linker.Link(request_);
      if (!result.ok()) return fmt::format("-O{}: {}", level, Format(result.diagnostics));
      if (level == 0) reflection_ = result.Find("json")->bytes;
      levels_[level] = ModulesOf(result);
      options_.tamper(level, levels_[level]);
    }
    return std::nullopt;
  }

  // Only the reference has a say in this.
  void ChooseScenes() {
    scenes_.assign(options_.scene_count, MakeScene(reflection_, options_.scene));
    uint32_t seed = options_.scene.seed;
    for (uint32_t attempt = 0; attempt < options_.attempts && !varies_; ++attempt) {
      for (Scene& scene : scenes_) Seed(scene, seed++);
      RenderReference();
      for (size_t index = 0; index < scenes_.size(); ++index) {
        varies_ = varies_ || Varies(scenes_[index], expected_[index]);
      }
    }
  }

  template <typename Render>
  bool TryReference(const std::string& name, const Render& render) {
    options_.announce("the reference, " + name);
    reference_ = name;
    try {
      expected_ = render();
      return true;
    } catch (const std::runtime_error& error) {
      passed_over_ = fmt::format("{}: {}", name, error.what());
      return false;
    }
  }

  void RenderReference() {
    for (Source& source : request_.sources) source.stage = StageOfSource(source);
    const auto with_glslang = [&] {
      return lavapipe_.Render(CompileWithStockGlslang(request_, scenes_[0]), scenes_);
    };
    const auto with_opengl = [&] { return RenderWithOpenGl(request_, scenes_); };
    const auto with_level_0 = [&] { return lavapipe_.Render(levels_[0], scenes_); };
    if (TryReference("glslang", with_glslang)) return;
    // The two APIs wind a patch's triangles in opposite ways.
    const bool suits_opengl = scenes_[0].is_opengl || scenes_[0].topology != Topology::kPatches;
    if (suits_opengl && TryReference("OpenGL", with_opengl)) return;
    if (!TryReference("-O0", with_level_0)) throw std::runtime_error(passed_over_);
  }

  std::optional<std::string> Compare(int level) {
    options_.announce(fmt::format("the drawing of -O{}", level));
    const std::vector<Frame> frames = lavapipe_.Render(levels_[level], scenes_);
    for (size_t index = 0; index < frames.size(); ++index) {
      if (auto difference = FindDifference(expected_[index], frames[index], options_.tolerance)) {
        return fmt::format("-O{}: in scene {}, {}", level, index, *difference);
      }
    }
    return std::nullopt;
  }

  Request request_;
  Lavapipe& lavapipe_;
  const CheckOptions& options_;
  Modules levels_[kLevelCount];
  std::string reflection_;
  std::vector<Scene> scenes_;
  std::vector<Frame> expected_;
  bool varies_ = false;
  std::string reference_;
  std::string passed_over_;  // Why the last reference that was tried could not serve.
};

}  // namespace

Verdict CheckProgram(Request request, Linker& linker, Lavapipe& lavapipe,
                     const CheckOptions& options) {
  return ProgramCheck(std::move(request), lavapipe, options).Run(linker);
}

Modules ModulesOf(const Result& result) {
  Modules modules;
  for (const glsl_link::Output& output : result.outputs) {
    if (!output.suffix.ends_with(".spv")) continue;
    std::vector<uint32_t>& words = modules.emplace_back(output.bytes.size() / 4);
    std::memcpy(words.data(), output.bytes.data(), 4 * words.size());
  }
  return modules;
}

}  // namespace glsl_link::render
