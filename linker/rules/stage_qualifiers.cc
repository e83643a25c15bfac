// The layout qualifiers of a whole stage: one file is enough to declare each, and all that do
// agree.
#include <fmt/core.h>

#include <algorithm>

#include "linker/rules/rules.h"
#include "linker/rules/wording.h"

namespace glsl_link::linker {
namespace {

using namespace ir;

bool IsLocalSize(const StageQualifier& qualifier) {
  return qualifier.name.starts_with("local_size");
}

// stage-qualifier-mismatch (GLSL 4.4.1, 4.4.2).
void ReportQualifierMismatch(const StageQualifier& here, const StageQualifier& there,
                             Diagnostics& diagnostics) {
  diagnostics
      .Error("stage-qualifier-mismatch", here.position,
             fmt::format("{} is {}, but {} in another file of the stage", here.name, here.value,
                         there.value))
      .AddNote(there.position, "the other declaration is here");
}

// A file that declares one dimension declares the others as 1.
std::optional<StageQualifier> WorkgroupSizeOf(const Unit& unit) {
  const std::vector<StageQualifier>& qualifiers = unit.declarations.stage_qualifiers;
  const auto first = std::ranges::find_if(qualifiers, IsLocalSize);
  if (first == qualifiers.end()) return std::nullopt;
  std::string sizes[] = {"1", "1", "1"};
  for (const StageQualifier& qualifier : qualifiers) {
    const size_t axis = std::string_view("xyz").find(qualifier.name.back());
    if (IsLocalSize(qualifier) && axis < 3) sizes[axis] = qualifier.value;
  }
  return StageQualifier{"the workgroup size",
                        fmt::format("({}, {}, {})", sizes[0], sizes[1], sizes[2]), first->position};
}

void CheckFilesAgree(const StageScope& stage, Diagnostics& diagnostics) {
  std::optional<StageQualifier> first_size;
  for (const Unit* unit : stage.units) {
    for (const StageQualifier& qualifier : unit->declarations.stage_qualifiers) {
      const StageQualifier& first = *stage.FindQualifier(qualifier.name);
      const bool has_own_rule = IsLocalSize(qualifier) ||
                                qualifier.name.starts_with("xfb_stride") ||
                                qualifier.name == "depth layout";
      if (!has_own_rule && qualifier.value != first.value) {
        ReportQualifierMismatch(qualifier, first, diagnostics);
      }
    }
    const std::optional<StageQualifier> size = WorkgroupSizeOf(*unit);
    if (!first_size) first_size = size;
    if (size && size->value != first_size->value)
      ReportQualifierMismatch(*size, *first_size, diagnostics);
  }
}

struct NeededQualifier {
  Stage stage;
  std::string_view name;
  std::string_view example;
};
constexpr NeededQualifier kNeededQualifiers[] = {
    {Stage::kTessControl, "vertices", "layout(vertices = 3) out;"},
    {Stage::kTessEvaluation, "input primitive", "layout(triangles) in;"},
    {Stage::kGeometry, "input primitive", "layout(triangles) in;"},
    {Stage::kGeometry, "output primitive", "layout(triangle_strip) out;"},
    {Stage::kGeometry, "max_vertices", "layout(max_vertices = 3) out;"},
    {Stage::kMesh, "output primitive", "layout(triangles) out;"},
    {Stage::kMesh, "max_vertices", "layout(max_vertices = 3) out;"},
    {Stage::kMesh, "max_primitives", "layout(max_primitives = 1) out;"},
};

// stage-qualifier-missing (GLSL 4.4.1, 4.4.2). For Vulkan a workgroup's size is 1 by default.
void CheckNeededQualifiers(const StageScope& stage, const ProgramScope& program,
                           Diagnostics& diagnostics) {
  const auto report = [&](std::string_view name, std::string_view example) {
    diagnostics.Error("stage-qualifier-missing", PositionOf(stage),
                      fmt::format("no file of the {} stage declares its {}, as in '{}'",
                                  Name(stage.stage), name, example));
  };
  // A stage that passes its primitive through emits what it takes.
  const bool passes_through = stage.units[0]->module.Has(Capability::GeometryShaderPassthroughNV);
  for (const NeededQualifier& needed : kNeededQualifiers) {
    if (passes_through && needed.name != "input primitive") continue;
    if (needed.stage == stage.stage && stage.FindQualifier(needed.name) == nullptr) {
      report(needed.name, needed.example);
    }
  }
  if (stage.stage == Stage::kCompute && program.is_opengl() &&
      std::ranges::none_of(stage.units,
                           [](const Unit* unit) { return WorkgroupSizeOf(*unit).has_value(); })) {
    report("workgroup size", "layout(local_size_x = 64) in;");
  }
}

// derivative-group (GL_NV_compute_shader_derivatives).
void CheckDerivativeGroup(const StageScope& stage, Diagnostics& diagnostics) {
  const StageQualifier* group = stage.FindQualifier("derivative group");
  if (group == nullptr) {
    for (const Unit* unit : stage.units) {
      if (!unit->declarations.first_derivative) continue;
      diagnostics.Error("derivative-group", unit->declarations.first_derivative,
                        "this call needs derivatives, but no file of the stage declares their "
                        "group, as in 'layout(derivative_group_quadsNV) in;'");
    }
    return;
  }
  const auto size = [&](std::string_view name) {
    const StageQualifier* declared = stage.FindQualifier(name);
    if (declared == nullptr) return 1;
    constexpr int kAnyFit = 4;  // For a size that the host specialises.
    return declared->value.starts_with("id") ? kAnyFit : std::stoi(declared->value) % kAnyFit;
  };
  const int x = size("local_size_x");
  const int y = size("local_size_y");
  const bool is_quads = group->value == "derivative_group_quadsNV";
  if (is_quads ? x % 2 == 0 && y % 2 == 0 : x * y * size("local_size_z") % 4 == 0) return;
  diagnostics.Error(
      "derivative-group", group->position,
      fmt::format("{} needs a workgroup {}", group->value,
                  is_quads ? "of even width and height" : "whose size is a multiple of 4"));
}

}  // namespace

void CheckStageQualifiers(const StageScope& stage, const ProgramScope& program,
                          Diagnostics& diagnostics) {
  if (stage.units.size() > 1) CheckFilesAgree(stage, diagnostics);
  if (stage.stage == Stage::kCompute) CheckDerivativeGroup(stage, diagnostics);
  // A SPIR-V entry point comes with its modes, which for tessellation either stage may hold.
  if (!stage.entry || !IsSpirv(*stage.units[stage.entry.unit])) {
    CheckNeededQualifiers(stage, program, diagnostics);
  }
}

}  // namespace glsl_link::linker
