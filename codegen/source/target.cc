#include "codegen/source/target.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <stdexcept>
#include <utility>

#include "codegen/refuse.h"
#include "codegen/source/foreign_names.h"
#include "codegen/source/glsl.h"
#include "codegen/source/glsl_features.h"
#include "codegen/source/hlsl.h"
#include "codegen/source/msl.h"
#include "codegen/source/prepare.h"
#include "codegen/source/shared_ids.h"

namespace glsl_link::codegen {
namespace {

using Language = SourceTarget::Language;

struct Family {
  std::string_view prefix;
  Language language;
  std::array<int, 12> versions;  // Zeros fill the rest.
};

constexpr std::array<Family, 4> kFamilies = {{
    {"glsl", Language::kGlsl, {120, 130, 140, 150, 330, 400, 410, 420, 430, 440, 450, 460}},
    {"essl", Language::kEssl, {100, 300, 310, 320}},
    {"hlsl", Language::kHlsl, {50, 51, 60, 61, 62, 63, 64, 65, 66, 67}},
    {"msl", Language::kMsl, {21, 22, 23, 24, 30}},
}};

}  // namespace

std::optional<SourceTarget> FindSourceTarget(std::string_view name) {
  if (name == "glsl") return SourceTarget{"glsl"};
  for (const Family& family : kFamilies) {
    for (const int version : family.versions) {
      if (version != 0 && name == fmt::format("{}{}", family.prefix, version)) {
        return SourceTarget{std::string(name), family.language, version};
      }
    }
  }
  return std::nullopt;
}

std::string SourceTargetNames() {
  std::string names = "glsl";
  for (const Family& family : kFamilies) {
    names += fmt::format(", {0}{1} to {0}{2}", family.prefix, family.versions[0],
                         std::ranges::max(family.versions));
  }
  return names;
}

VaryingAbilities AbilitiesOf(const SourceTarget& target, const ir::Program& program) {
  VaryingAbilities abilities;
  if (target.language != Language::kGlsl && target.language != Language::kEssl) return abilities;
  for (const ir::LinkedStage& stage : program.stages) {
    const ir::Version version = GlslVersionOf(target, stage);
    if (!IsLegacy(version)) continue;
    abilities.flat = false;
    if (version.is_es()) abilities.fragment_highp = false;
  }
  return abilities;
}

std::optional<TargetOutput> EmitSource(ir::Program program, const SourceTarget& target,
                                       const SourceOptions& options, ir::Diagnostics& diagnostics) {
  const auto emit = target.language == Language::kHlsl  ? EmitHlsl
                    : target.language == Language::kMsl ? EmitMsl
                                                        : EmitGlsl;
  const size_t errors = diagnostics.error_count();
  std::map<std::string, std::string> given_names;
  for (ir::LinkedStage& stage : program.stages) {
    const bool is_spirv = std::ranges::any_of(program.units, [&](const auto& unit) {
      return unit->stage() == stage.module.stage && unit->declarations.version.number == 0;
    });
    if (is_spirv) NameForeignSymbols(stage.module, given_names);
    MergeSharedIds(stage.module, target.name, diagnostics);
    PrepareForTranslation(stage.module);
  }
  if (diagnostics.error_count() != errors) return std::nullopt;

  const ir::Module& first = program.stages.front().module;
  const ir::Position start = first[first.entry].position;
  TargetOutput output;
  try {
    output = emit(std::move(program), target, options, diagnostics);
  } catch (const std::runtime_error& error) {
    Refuse(diagnostics, start, target.name,
           fmt::format("this program, which SPIRV-Cross cannot read: {}", error.what()));
  }
  output.target = target.name;
  for (Placement& placement : output.placements) {
    const auto given = given_names.find(placement.name);
    if (given != given_names.end()) placement.name = given->second;
  }
  if (diagnostics.error_count() != errors) return std::nullopt;
  return output;
}

}  // namespace glsl_link::codegen
