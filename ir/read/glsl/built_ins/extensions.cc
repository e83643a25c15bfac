#include "ir/read/glsl/built_ins/extensions.h"

#include <algorithm>

#include "ir/read/glsl/built_ins/backports.h"
#include "ir/read/glsl/built_ins/lookup.h"

namespace glsl_link::ir::glsl {
namespace {

struct Refusal {
  std::string_view extension;
  std::string_view feature;
};

// SPIR-V has no form for these, or none that Vulkan allows.
constexpr Refusal kRefusals[] = {
    {"GL_AMD_gpu_shader_half_float_fetch", "samplers and images of 16-bit floats"},
    {"GL_ARB_shader_subroutine", "subroutines"},
    {"GL_ARB_bindless_texture", "bindless handles"},
    {"GL_NV_bindless_texture", "bindless handles"},
    {"GL_EXT_shader_framebuffer_fetch", "outputs that read the framebuffer"},
    {"GL_EXT_shader_framebuffer_fetch_non_coherent", "outputs that read the framebuffer"},
    {"GL_ARB_geometry_shader4", "geometry shaders that the host gives their layout"},
    {"GL_EXT_geometry_shader4", "geometry shaders that the host gives their layout"},
};

const BuiltInSymbol* FindSymbol(std::string_view name, BuiltInSymbol::Kind kind, uint64_t flavors,
                                Stage stage) {
  for (const BuiltInSymbol& symbol : SymbolsNamed(name)) {
    if (symbol.kind == kind && IsIn(symbol, flavors, stage)) return &symbol;
  }
  return nullptr;
}

bool GlslangKnows(std::string_view extension) {
  return FindSymbol(extension, BuiltInSymbol::kExtension, ~uint64_t{0}, Stage::kVertex) != nullptr;
}

}  // namespace

std::string_view RefusedFeature(std::string_view extension) {
  const auto* found = std::ranges::find(kRefusals, extension, &Refusal::extension);
  return found != std::end(kRefusals) ? found->feature : "";
}

bool IsExtension(std::string_view name) {
  return GlslangKnows(name) || !RefusedFeature(name).empty() || HasBackport(name);
}

bool IsAvailable(std::string_view extension, const Language& language, const Limits& limits) {
  if (extension.starts_with("GL_GOOGLE_")) return GlslangKnows(extension);  // No device sees these.
  return limits.Supports(extension) && RefusedFeature(extension).empty() &&
         (GlslangKnows(extension) || FindBackport(extension, language.version) != nullptr);
}

std::optional<int64_t> PredefinedMacro(std::string_view name, const Language& language,
                                       const Limits& limits) {
  if (IsExtension(name) && !IsAvailable(name, language, limits)) return std::nullopt;
  if (const Backport* backport = FindBackport(name, language.version)) {
    return backport->hides_macro ? std::nullopt : std::optional<int64_t>(1);
  }
  const BuiltInSymbol* macro = FindSymbol(
      name, BuiltInSymbol::kMacro, FlavorBit(language.version, language.dialect), language.stage);
  if (macro == nullptr) return std::nullopt;
  return kBuiltInRecords[macro->record];
}

}  // namespace glsl_link::ir::glsl
