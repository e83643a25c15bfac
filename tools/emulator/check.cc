#include "tools/emulator/check.h"

#include <fmt/core.h>

#include <algorithm>

#include "tools/emulator/emulate.h"
#include "tools/emulator/tessellator.h"
#include "tools/render/check.h"

namespace glsl_link::emulator {
namespace {

using Outcome = render::Verdict::Outcome;

constexpr uint32_t kSeedWithoutPerspective = 2;  // And the next.

bool DerivesLevels(const Object& object) {
  const auto derives = [](const Instruction& instruction) {
    const std::string& name = instruction.name;
    return name.starts_with("image_sample") && name.find("_l") == std::string::npos;
  };
  return std::ranges::any_of(object.symbols, [&](const auto& symbol) {
    return std::ranges::any_of(symbol.second.code, derives);
  });
}

// gl_PointCoord means nothing on other primitives.
bool DrawsPoints(const Object& object) {
  const auto is_point_coord = [](const auto& entry) {
    return entry.first.ends_with(".pt_sprite_tex") && entry.second != 0;
  };
  return object.Register("pa_cl_vs_out_cntl.use_vtx_point_size") != 0 && !object.HasStage("hs") &&
         object.Register("vgt_shader_stages_en.gs_stage_en") == 0 &&
         std::ranges::any_of(object.numbers, is_point_coord);
}

// Lavapipe corrects these for perspective with the W of the pixel's centre, which is only right
// where W is constant.
bool InterpolatesOffCenter(const Request& request) {
  return std::ranges::any_of(request.sources, [](const Source& source) {
    return source.text.find("interpolateAtOffset") != std::string::npos;
  });
}

// Attributes whose names start with "instance" advance by instance, in a draw of several that
// starts at neither the first instance nor the first vertex.
void DrawInstancesIfNamed(render::Scene& scene) {
  for (render::Attribute& attribute : scene.attributes)
    attribute.per_instance = attribute.name.starts_with("instance");
  if (std::ranges::none_of(scene.attributes, &render::Attribute::per_instance)) return;
  scene.instance_count = 2;
  scene.first_instance = 3;
  scene.first_vertex = scene.vertex_count / scene.primitive_size / 2 * scene.primitive_size;
  scene.vertex_count -= scene.first_vertex;
}

render::Frame WithOpenWordsFrom(const render::Frame& expected, Emulation emulation) {
  for (render::Output& output : emulation.frame) {
    const auto reference = std::ranges::find(expected, output.name, &render::Output::name);
    const std::vector<bool>& open = emulation.unspecified[output.name];
    for (size_t word = 0; reference != expected.end() && word < open.size(); ++word) {
      if (open[word]) output.words[word] = reference->words[word];
    }
  }
  return emulation.frame;
}

class EmulatorCheck {
 public:
  EmulatorCheck(Linker& linker, render::Lavapipe& lavapipe, const CheckOptions& options)
      : linker_(linker), lavapipe_(lavapipe), options_(options) {}

  render::Verdict Run(Request request) {
    request.options.warnings = false;
    request.options.targets = {"spirv", "json", "gfx1030"};
    options_.announce("the link");
    const Result result = linker_.Link(request);
    request.options.targets = {"gfx1030"};
    request.options.vgpr_limit = 16;
    request.options.sgpr_limit = 40;
    const Result confined = linker_.Link(request);
    if (result.status == Status::kTargetError) {
      return {Outcome::kUnrunnable, "", result.diagnostics[0].text};
    }
    if (!confined.ok())
      return {result.ok() ? Outcome::kInvalid : Outcome::kRefused, "",
              glsl_link::Format(confined.diagnostics)};
    const std::string& elf = result.Find("gfx1030")->bytes;
    const std::string& confined_elf = confined.Find("gfx1030")->bytes;
    const char* run = "";
    try {
      Object object = ReadObject(elf);
      render::SceneOptions scene{.seed =
                                     InterpolatesOffCenter(request) ? kSeedWithoutPerspective : 0};
      if (DerivesLevels(object) && !options_.keeps_levels) scene.texture_levels = 1;
      RenderReference(result, scene, DrawsPoints(object));
      Compare(std::move(object));
      run = "with 16 VGPRs: ";
      if (confined_elf != elf) Compare(ReadObject(confined_elf));
    } catch (const Fault& fault) {
      return {Outcome::kDiffers, "lavapipe", std::string(run) + fault.what()};
    } catch (const std::runtime_error& error) {
      return {Outcome::kUnrunnable, "", error.what()};
    }
    return {varies_ ? Outcome::kSame : Outcome::kBlank, "lavapipe", ""};
  }

 private:
  void RenderReference(const Result& result, render::SceneOptions scene, bool draws_points) {
    options_.announce("the reference, lavapipe");
    render::Scene model = render::MakeScene(result.Find("json")->bytes, scene);
    if (draws_points) {
      model.topology = render::Topology::kPoints;
      model.primitive_size = 1;
    }
    DrawInstancesIfNamed(model);
    scenes_.assign(options_.scene_count, model);
    for (uint32_t attempt = 0; attempt < options_.attempts && !varies_; ++attempt) {
      for (render::Scene& each : scenes_) render::Seed(each, scene.seed++);
      expected_ = lavapipe_.Render(render::ModulesOf(result), scenes_);
      for (size_t index = 0; index < scenes_.size(); ++index)
        varies_ |= render::Varies(scenes_[index], expected_[index]);
    }
  }

  void Compare(Object object) {
    options_.announce("the emulator");
    options_.tamper(object);
    const auto tessellate = [&](const TessellatorInput& input) {
      std::vector<std::vector<uint32_t>> key = input.factors;
      key.push_back({input.domain, input.partitioning, input.topology});
      if (!tessellated_.contains(key))
        tessellated_[key] = TessellateWithLavapipe(input, linker_, lavapipe_);
      return tessellated_[key];
    };
    for (size_t index = 0; index < scenes_.size(); ++index) {
      const render::Frame frame =
          WithOpenWordsFrom(expected_[index], Emulate(object, scenes_[index], tessellate));
      if (const auto difference =
              render::FindDifference(expected_[index], frame, options_.tolerance)) {
        throw Fault(fmt::format("in scene {}, {}", index, *difference));
      }
    }
  }

  Linker& linker_;
  render::Lavapipe& lavapipe_;
  const CheckOptions& options_;
  std::vector<render::Scene> scenes_;
  std::vector<render::Frame> expected_;
  std::map<std::vector<std::vector<uint32_t>>, std::vector<DomainPoint>> tessellated_;
  bool varies_ = false;
};

}  // namespace

render::Verdict CheckProgram(Request request, Linker& linker, render::Lavapipe& lavapipe,
                             const CheckOptions& options) {
  return EmulatorCheck(linker, lavapipe, options).Run(std::move(request));
}

}  // namespace glsl_link::emulator
