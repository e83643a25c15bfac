// What the source's version, extensions and pragmas allow.
#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <string>

#include "ir/read/glsl/built_ins/extensions.h"
#include "ir/read/glsl/parse/parser.h"

namespace glsl_link::ir::glsl {

using namespace glslang;

TExtensionBehavior Parser::getExtensionBehavior(const char* extension) {
  return std::ranges::count(enabled_extensions_, extension) > 0 ? EBhEnable : EBhDisable;
}

void Parser::updateExtensionBehavior(const char* extension, TExtensionBehavior behavior) {
  std::erase(enabled_extensions_, extension);
  if (behavior == EBhDisable) return;
  enabled_extensions_.emplace_back(extension);
  intermediate.addRequestedExtension(extension);
}

void Parser::Enable(const Backport& backport, const char* behavior) {
  std::erase(backports_, &backport);
  if (std::strcmp(behavior, "disable") != 0) backports_.push_back(&backport);
  for (std::string_view implied = backport.implies; !implied.empty();) {
    TParseVersions::updateExtensionBehavior(0, std::string(TakeElement(implied)).c_str(), behavior);
  }
}

void Parser::ReportUnavailable(const Directive& directive) {
  const std::string_view name = directive.words[0];
  const std::string_view feature = RefusedFeature(name);
  std::string text =
      !feature.empty()     ? fmt::format("{} ({}) are not supported", feature, name)
      : !IsExtension(name) ? fmt::format("extension '{}' is not supported", name)
      : options_.limits.Supports(name)
          ? fmt::format("extension '{}' is not available in {}", name,
                        Name(source_.language.version))
          : fmt::format("extension '{}' is not among those of the device limits", name);
  const std::string_view rule = feature.empty() ? "extension" : "unsupported";
  if (directive.words[1] == "require") {
    report_.Fatal(rule, directive.position, std::move(text));
  } else {
    report_.Warning(rule, directive.position, std::move(text));
  }
}

void Parser::ApplyExtension(const Directive& directive) {
  const std::string name(directive.words[0]);
  const std::string behavior(directive.words[1]);
  const bool is_on = behavior != "disable";
  if (name == "all") {
    if (behavior != "disable" && behavior != "warn") {
      report_.Error("extension", directive.position, "'all' takes only 'warn' or 'disable'");
    }
    if (is_on) return;
    enabled_extensions_.clear();
    backports_.resize(1);
    return;
  }
  if (!IsAvailable(name, source_.language, options_.limits)) {
    if (is_on) ReportUnavailable(directive);
    return;
  }
  const bool needs_spirv_14 = name == E_GL_EXT_mesh_shader || name == E_GL_EXT_ray_tracing;
  if (is_on && needs_spirv_14 && SpirvVersion(options_.environment) < EShTargetSpv_1_4) {
    report_.Fatal("target-env", directive.position,
                  fmt::format("{} needs --target-env=vulkan1.2 or later", name));
  }
  // glslang knows which extensions bring others with them.
  TParseVersions::updateExtensionBehavior(0, name.c_str(), behavior.c_str());
  if (const Backport* backport = FindBackport(name, source_.language.version))
    Enable(*backport, behavior.c_str());
  std::vector<std::string>& listed = collector_.declarations.extensions;
  if (is_on && !name.starts_with("GL_GOOGLE_") && std::ranges::count(listed, name) == 0)
    listed.push_back(name);
}

void Parser::ApplyPragma(const Directive& directive) {
  std::string text;
  for (const std::string_view word : directive.words) text += word;
  if (text == "STDGLinvariant(all)") {
    collector_.declarations.invariant_all = true;
  } else if (directive.words[0].starts_with("use_")) {
    TVector<TString> words;
    for (const std::string_view word : directive.words) words.emplace_back(word);
    handlePragma({}, words);
  }
}

bool Parser::IsBackported(std::string_view feature) const {
  return std::ranges::any_of(
      backports_, [&](const Backport* backport) { return ListHas(backport->features, feature); });
}

void Parser::ReportMissingFeature(const Location& location, const char* feature, int lowest_version,
                                  std::span<const char* const> extensions) {
  std::string needs;
  if (lowest_version > 0) needs = Name({lowest_version, source_.language.version.profile});
  for (size_t index = 0; index < extensions.size(); ++index) {
    needs += fmt::format("{}{}{}", needs.empty() ? "" : " or ", index == 0 ? "the extension " : "",
                         extensions[index]);
  }
  const char* reason = lowest_version > 0    ? "needs version"
                       : !extensions.empty() ? "needs extension"
                                             : "not supported with this profile";
  error(location, reason, feature, "%s", needs.c_str());
}

void Parser::requireExtensions(const Location& location, int count, const char* const extensions[],
                               const char* feature) {
  if (extensionsTurnedOn(count, extensions) || IsBackported(feature)) return;
  // glslang asks the vertex stage too for what only the fragment stage needs.
  const bool is_vertex_lod = language == EShLangVertex &&
                             std::string_view(feature).ends_with("Lod") &&
                             std::string_view(extensions[0]) == E_GL_ARB_shader_texture_lod;
  if (is_vertex_lod) return;
  ReportMissingFeature(location, feature, 0, std::span(extensions, count));
}

// In one of `profiles`, the feature needs `lowest_version`, unless that is 0, or else an extension.
void Parser::ProfileRequiresAny(const Location& location, int profiles, int lowest_version,
                                int count, const char* const extensions[], const char* feature) {
  if ((profile & profiles) == 0 || (lowest_version > 0 && version >= lowest_version)) return;
  // MESA_shader_integer_functions implies this one only for its conversions.
  const bool is_only_implied =
      count == 1 && std::string_view(extensions[0]) == E_GL_ARB_gpu_shader5 &&
      std::ranges::count(collector_.declarations.extensions, E_GL_ARB_gpu_shader5) == 0;
  if ((extensionsTurnedOn(count, extensions) && !is_only_implied) || IsBackported(feature)) return;
  ReportMissingFeature(location, feature, lowest_version, std::span(extensions, count));
}

void Parser::ProfileRequires(const Location& location, int profiles, int lowest_version,
                             const char* extension, const char* feature) {
  ProfileRequiresAny(location, profiles, lowest_version, extension != nullptr ? 1 : 0, &extension,
                     feature);
}

void Parser::fullIntegerCheck(const Location& location, const char* feature) {
  if (version >= 130 || !IsBackported("integer operations"))
    TParseVersions::fullIntegerCheck(location, feature);
}

// ARB_gl_spirv gives OpenGL's sources specialisation constants.
void Parser::requireSpv(const Location& location, const char* feature) {
  if (options_.environment != Environment::kOpenGl) TParseVersions::requireSpv(location, feature);
}

}  // namespace glsl_link::ir::glsl
