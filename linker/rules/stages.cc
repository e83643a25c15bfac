// Which stages and which versions may come together in one program.
#include <fmt/core.h>

#include "linker/rules/rules.h"
#include "linker/rules/wording.h"

namespace glsl_link::linker {
namespace {

using namespace ir;

enum class Pipeline : uint8_t { kAnyGraphics, kVertex, kMesh, kCompute };

Pipeline PipelineOf(Stage stage) {
  if (stage == Stage::kCompute) return Pipeline::kCompute;
  if (stage == Stage::kFragment) return Pipeline::kAnyGraphics;
  return stage == Stage::kTask || stage == Stage::kMesh ? Pipeline::kMesh : Pipeline::kVertex;
}

// stage-combination (OpenGL 7.3; Vulkan, "Graphics Pipelines").
bool CheckOnePipeline(const ProgramScope& program, Diagnostics& diagnostics) {
  const StageScope& first = program.stages.front();
  for (const StageScope& stage : program.stages) {
    const Pipeline pipeline = PipelineOf(stage.stage);
    if (pipeline == PipelineOf(first.stage) || pipeline == Pipeline::kAnyGraphics) continue;
    diagnostics
        .Error("stage-combination", PositionOf(stage),
               fmt::format("a {} stage cannot be linked with a {} stage", Name(stage.stage),
                           Name(first.stage)))
        .AddNote(PositionOf(first), fmt::format("the {} stage is here", Name(first.stage)));
    return false;
  }
  return true;
}

// stage-missing (OpenGL 7.3; OpenGL ES 3.2, 7.3; Vulkan, "Graphics Pipelines"). Vulkan's programs,
// and OpenGL's separable ones, may be any stretch of a pipeline, but not one with a gap.
void CheckNeededStages(const ProgramScope& program, Diagnostics& diagnostics) {
  const bool whole = program.is_opengl() && !program.options->separable;
  const bool es = program.version.is_es();
  const StageScope& first = program.stages.front();
  const auto need = [&](const StageScope& stage, Stage needed, bool is_gap) {
    if (program.Find(needed) != nullptr) return;
    diagnostics.Error(
        "stage-missing", PositionOf(stage),
        fmt::format("the {} stage needs a {} stage{}", Name(stage.stage), Name(needed),
                    is_gap ? "" : ", unless the program is --separable"));
  };
  if (whole &&
      (PipelineOf(first.stage) == Pipeline::kVertex || (es && first.stage == Stage::kFragment))) {
    need(first, Stage::kVertex, false);
  }
  if (whole && es && first.stage != Stage::kCompute) need(first, Stage::kFragment, false);
  for (const StageScope& stage : program.stages) {
    const bool is_last = &stage == &program.stages.back();
    if (stage.stage == Stage::kTessControl && (whole || !is_last)) {
      need(stage, Stage::kTessEvaluation, !is_last);
    } else if (stage.stage == Stage::kTask && !is_last) {
      need(stage, Stage::kMesh, true);
    } else if (stage.stage == Stage::kTessEvaluation && &stage != &first &&
               (es || !program.is_opengl())) {
      need(stage, Stage::kTessControl, true);
    }
  }
}

// version-mismatch (GLSL 3.3; ESSL 1.5). Desktop versions mix freely, and for Vulkan all do.
void CheckVersions(const ProgramScope& program, Diagnostics& diagnostics) {
  const auto position_of = [](const Unit& unit) {
    const Position written = unit.declarations.version_position;
    return written ? written : Position{unit.files[0].get()};
  };
  const Unit* first = nullptr;
  for (const StageScope& stage : program.stages) {
    for (const Unit* unit : stage.units) {
      if (IsSpirv(*unit) && unit->module.entry) {  // spirv-dialect.
        diagnostics.Error("spirv-dialect", position_of(*unit),
                          "a SPIR-V stage follows Vulkan's rules, so it needs --dialect=vulkan");
      }
      if (IsSpirv(*unit)) continue;
      if (first == nullptr) first = unit;
      const Version here = unit->declarations.version;
      const Version there = first->declarations.version;
      if (here == there || (!here.is_es() && !there.is_es())) continue;
      diagnostics
          .Error("version-mismatch", position_of(*unit),
                 fmt::format("version {} cannot be linked with version {}", Describe(here),
                             Describe(there)))
          .AddNote(position_of(*first), "an OpenGL ES program has one version in all its files");
    }
  }
}

}  // namespace

void CheckStages(const ProgramScope& program, Diagnostics& diagnostics) {
  if (CheckOnePipeline(program, diagnostics)) CheckNeededStages(program, diagnostics);
  if (program.is_opengl()) CheckVersions(program, diagnostics);
}

}  // namespace glsl_link::linker
