#include "tools/render/check.h"

#include <fmt/core.h>

#include <cstring>
#include <optional>
#include <stdexcept>
#include <vector>

#include "tools/render/opengl.h"
#include "tools/render/stock_glslang.h"
#include "tools/render/undefined.h"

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
    for (Source& source : request_.sources) source.stage = StageOfSource(source);
    for (const uint32_t count : {options_.scene_count, options_.spare_scene_count}) {
      if (count == 0) break;
      try {
        SeedScenes(count);
        RenderReference();
      } catch (const std::runtime_error& error) {
        const bool is_malformed = std::strstr(error.what(), "SPIR-V module not valid") != nullptr;
        return {is_malformed ? kInvalid : kUnrunnable, "", error.what()};
      }
      if (count < options_.spare_scene_count && !SomeSceneCounts()) continue;
      if (std::optional<Verdict> fault = CompareEveryLevel()) return *fault;
      if (SomeSceneCounts())
        return {kSame, reference_, reference_ == "-O0" ? passed_over_ : excused_};
    }
    return {excused_.empty() ? kBlank : kUndefined, reference_, excused_};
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

  void SeedScenes(uint32_t count) {
    uint32_t seed = options_.scene.seed;
    scenes_.assign(count, MakeScene(reflection_, options_.scene));
    for (Scene& scene : scenes_) Seed(scene, seed++);
    plain_.clear();
  }

  bool SomeSceneCounts() const {
    for (size_t index = 0; index < scenes_.size(); ++index) {
      if (Varies(scenes_[index], expected_[index])) return true;
    }
    return false;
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

  // Stock glslang gives gl_FragColor to the first target alone, where OpenGL gives it to all.
  std::vector<Frame> RenderUnoptimized(const Modules& modules) {
    std::vector<Frame> frames = lavapipe_.Render(modules, scenes_);
    const std::vector<Target>& targets = scenes_[0].targets;
    for (size_t index = 1; index < targets.size(); ++index) {
      if (targets[index].name != "gl_FragColor") continue;
      for (Frame& frame : frames) frame[index].words = frame[0].words;
    }
    return frames;
  }

  void RenderReference() {
    const auto with_glslang = [&] {
      stock_ = CompileWithStockGlslang(request_, scenes_[0]);
      return RenderUnoptimized(stock_);
    };
    const auto with_opengl = [&] { return RenderWithOpenGl(request_, scenes_); };
    const auto with_level_0 = [&] { return lavapipe_.Render(levels_[0], scenes_); };
    if (TryReference("glslang", with_glslang)) return;
    // The two APIs wind a patch's triangles in opposite ways.
    const bool suits_opengl = scenes_[0].is_opengl || scenes_[0].topology != Topology::kPatches;
    if (suits_opengl && TryReference("OpenGL", with_opengl)) return;
    if (!TryReference("-O0", with_level_0)) throw std::runtime_error(passed_over_);
  }

  std::optional<Verdict> CompareEveryLevel() {
    for (int level = 0; level < kLevelCount; ++level) {
      if (level > 0 && levels_[level] == levels_[level - 1]) continue;
      try {
        if (auto difference = Compare(level)) return Verdict{kDiffers, reference_, *difference};
      } catch (const std::runtime_error& error) {
        return Verdict{kInvalid, reference_, fmt::format("-O{}: {}", level, error.what())};
      }
    }
    return std::nullopt;
  }

  // Clears the channels of the scene that depend on an undefined value, there and in `actual`.
  void LeaveOutUndefined(size_t scene, Frame& actual) {
    if (plain_.empty()) {
      const Modules& unoptimized = reference_ == "glslang" ? stock_ : levels_[0];
      plain_ = RenderUnoptimized(unoptimized);
      disturbed_ = RenderUnoptimized(DisturbUndefinedValues(unoptimized));
    }
    ClearChannelsThatDiffer(plain_[scene], disturbed_[scene], expected_[scene]);
    ClearChannelsThatDiffer(plain_[scene], disturbed_[scene], actual);
  }

  std::optional<std::string> Compare(int level) {
    options_.announce(fmt::format("the drawing of -O{}", level));
    std::vector<Frame> frames = lavapipe_.Render(levels_[level], scenes_);
    for (size_t index = 0; index < frames.size(); ++index) {
      auto difference = FindDifference(expected_[index], frames[index], options_.tolerance);
      if (difference && options_.may_be_undefined) {
        excused_ = *difference;
        LeaveOutUndefined(index, frames[index]);
        difference = FindDifference(expected_[index], frames[index], options_.tolerance);
      }
      if (difference) return fmt::format("-O{}: in scene {}, {}", level, index, *difference);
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
  Modules stock_;
  std::vector<Frame> plain_;      // Of the unoptimised program, once a scene has differed.
  std::vector<Frame> disturbed_;  // The same, with other undefined values.
  std::string excused_;           // The last difference that came of an undefined value.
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
