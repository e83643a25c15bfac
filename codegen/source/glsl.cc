#include "codegen/source/glsl.h"

#include <fmt/core.h>

#include <string>
#include <utility>
#include <vector>

#include "codegen/source/array_copies.h"
#include "codegen/source/counted_loops.h"
#include "codegen/source/glsl_features.h"
#include "codegen/source/glsl_interface.h"
#include "codegen/source/glsl_names.h"
#include "codegen/source/glsl_needs.h"
#include "codegen/source/glsl_translator.h"
#include "codegen/spirv/opengl_form.h"
#include "ir/pass_runner.h"
#include "ir/walk.h"
#include "lowering/entry_code.h"
#include "lowering/optimize_stage.h"
#include "lowering/target/attributes.h"
#include "lowering/target/built_ins.h"
#include "lowering/target/descriptors.h"
#include "lowering/target/legacy_built_ins.h"

namespace glsl_link::codegen {
namespace {

using namespace ir;

constexpr int kFirstVersionWithoutLegacy = 140;
constexpr std::string_view kBaseInstanceUniform = "SPIRV_Cross_BaseInstance";

bool KeepsOwnLanguage(const SourceTarget& target, const Program& program) {
  return target.version == 0 && program.dialect == Dialect::kOpenGl;
}

std::vector<GlslLanguage> LanguagesOf(const Program& program, const SourceTarget& target,
                                      Diagnostics& diagnostics) {
  std::vector<GlslLanguage> languages;
  for (const LinkedStage& stage : program.stages) {
    std::vector<std::string> enabled;
    if (KeepsOwnLanguage(target, program)) enabled = stage.extensions;
    std::erase_if(enabled, [](const std::string& extension) {
      return extension.starts_with("GL_GOOGLE_") || extension == "GL_ARB_shading_language_include";
    });
    languages.emplace_back(target.name, GlslVersionOf(target, stage), std::move(enabled),
                           program.limits, diagnostics);
  }
  return languages;
}

void ReplaceLegacyBuiltIns(Program& program, Version version, Diagnostics& diagnostics) {
  // ESSL 1.00 keeps gl_FragColor itself, and ES 3 promises only four draw buffers.
  if (IsLegacy(version)) {
    program.limits.Set(Limit::kMaxDrawBuffers, 1);
  } else if (version.is_es() && !program.limits.IsSet(Limit::kMaxDrawBuffers)) {
    program.limits.Set(Limit::kMaxDrawBuffers, 4);
  }
  // Before GLSL 4.20 a Vulkan source has gl_FragColor and gl_FragData too, with their locations.
  if (program.dialect == Dialect::kOpenGl) lowering::ConvertLegacyBuiltIns(program, diagnostics);
  for (LinkedStage& stage : program.stages) {
    lowering::RenameLegacyBuiltIns(
        stage.module, IsLegacy(version) ? " gl_DepthRange gl_NumSamples gl_FragColor gl_FragData "
                                        : " gl_DepthRange gl_NumSamples ");
  }
}

// OpenGL keeps these active, or keeps their numbers taken, whether or not code uses them.
bool OutlivesItsUses(const Module& module, Value uniform) {
  const Global* declaration = module.symbol(uniform).declaration;
  if (declaration == nullptr) return false;
  return declaration->qualifiers.location ||
         (declaration->is_block() && declaration->qualifiers.packing != Packing::kPacked);
}

void RemoveDeadUniforms(Program& program, std::vector<OpenGlUniform>& uniforms) {
  for (LinkedStage& stage : program.stages) {
    Module& module = stage.module;
    const ValueMap<bool> used = FindUsedValues(module);
    ValueMap<bool> dead;
    for (OpenGlUniform& uniform : uniforms) {
      std::erase_if(uniform.declarations, [&](const OpenGlUniform::Declaration& declaration) {
        if (declaration.module != &module || used[declaration.variable]) return false;
        return dead[declaration.variable] = program.dialect == Dialect::kVulkan ||
                                            !OutlivesItsUses(module, declaration.variable);
      });
    }
    std::erase_if(module.globals, [&](Value global) { return dead[global]; });
  }
}

// Where the text cannot hold a Vulkan source's slots, the host sets them from the reflection.
void LeaveBindingsToHost(const std::vector<OpenGlUniform>& uniforms) {
  for (const OpenGlUniform& uniform : uniforms) {
    for (const auto& [module, variable] : uniform.declarations) {
      module->symbol(variable).decorations.Remove(Decoration::Binding);
    }
  }
}

std::vector<Placement> PlanProgram(Program& program, const SourceTarget& target,
                                   const SourceOptions& options,
                                   std::vector<GlslLanguage>& languages, Diagnostics& diagnostics) {
  const GlslLanguage& language = languages.back();
  const Version version = language.version();
  if (target.version != 0 && (version.is_es() || version.number >= kFirstVersionWithoutLegacy)) {
    ReplaceLegacyBuiltIns(program, version, diagnostics);
  }
  // A subpass input is read at the window's own gl_FragCoord, which a layout would mirror.
  const bool has_layouts = language.Has(Feature::kCoordinateLayout) &&
                           !program.stages.back().module.Has(Capability::InputAttachment);
  lowering::ConvertClipSpace(program, options.assumed_clip, lowering::kOpenGlClip, has_layouts,
                             diagnostics);
  std::vector<OpenGlUniform> uniforms = LowerToOpenGl(
      program, {.has_uniform_blocks = language.Has(Feature::kBlockInstances)}, diagnostics);
  RemoveDeadUniforms(program, uniforms);
  if (program.dialect == Dialect::kVulkan && !language.Has(Feature::kBindings))
    LeaveBindingsToHost(uniforms);
  const GlslInterface interface = ShapeGlslInterface(program, languages);
  return PlanGlslNames(program.dialect, language, interface, uniforms, diagnostics);
}

// Before GLSL 1.40, a vertex stage that never writes gl_Position does not link.
void MentionPosition(Module& module) {
  const Value position =
      lowering::FindBuiltIn(module, BuiltIn::Position, StorageClass::Output).variable;
  if (position && FindUsedValues(module)[position]) return;
  const Type type = module.types.Vector(module.types.Float(), 4);
  const Value output =
      module.globals.emplace_back(module.AddVariable(StorageClass::Output, type, "gl_Position"));
  module.symbol(output).decorations.Set(Decoration::BuiltIn,
                                        static_cast<uint32_t>(BuiltIn::Position));
  lowering::PrependToEntry(module, {module.Add(Op::Store, {}, {output, module.Zero(type)})});
}

void FitLanguage(Module& module, GlslLanguage& language, Diagnostics& diagnostics) {
  const Version version = language.version();
  if (!language.Has(Feature::kArrayValues)) ExpandArrayCopies(module);
  if (version.is_es() && IsLegacy(version)) LeaveOnlyCountersInLoops(module);
  if (module.stage == Stage::kVertex) {
    if (version.number < kFirstVersionWithoutLegacy) MentionPosition(module);
    if (version.is_es()) lowering::RefuseOverlappingAttributes(module, diagnostics);
  }
  RequireFeatures(module, language);
}

}  // namespace

TargetOutput EmitGlsl(Program program, const SourceTarget& target, const SourceOptions& options,
                      Diagnostics& diagnostics) {
  const size_t errors = diagnostics.error_count();
  for (LinkedStage& stage : program.stages) {
    PassRunner runner;
    // SPIRV-Cross has no parameter that is an atomic counter.
    if (lowering::PassesOpaqueAggregates(stage.module))
      lowering::OptimizeStage(stage.module, runner, diagnostics);
  }
  std::vector<GlslLanguage> languages = LanguagesOf(program, target, diagnostics);
  TargetOutput output{.placements = PlanProgram(program, target, options, languages, diagnostics)};
  for (size_t index = 0; index < languages.size() && diagnostics.error_count() == errors; ++index) {
    Module& module = program.stages[index].module;
    FitLanguage(module, languages[index], diagnostics);
    if (diagnostics.error_count() != errors) break;
    std::string text = TranslateToGlsl(module, languages[index], options.debug_info, diagnostics);
    CheckHiddenFunctions(module, text, languages[index], diagnostics);
    if (text.find(kBaseInstanceUniform) != std::string::npos) {
      output.placements.push_back({.kind = Placement::Kind::kUniform,
                                   .name = "gl_BaseInstance",
                                   .emitted_name = std::string(kBaseInstanceUniform)});
    }
    output.stages.push_back(
        {module.stage, fmt::format(".{}.{}", target.name, Suffix(module.stage)), std::move(text)});
  }
  return output;
}

}  // namespace glsl_link::codegen
