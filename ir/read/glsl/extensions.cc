#include "ir/read/glsl/extensions.h"

#include <algorithm>

#include "ir/read/glsl/built_in_lookup.h"

namespace glsl_link::ir::glsl {
namespace {

constexpr Backport kBackports[] = {
    {"GL_ARB_arrays_of_arrays", 120, 430, "", "arrays of arrays"},
    {"GL_EXT_texture_array", 110, 130,
     "sampler1DArray,sampler2DArray,sampler1DArrayShadow,sampler2DArrayShadow,texture1DArray,"
     "texture1DArrayLod,texture2DArray,texture2DArrayLod,shadow1DArray,shadow1DArrayLod,"
     "shadow2DArray"},
};

struct Refusal {
  std::string_view extension;
  std::string_view feature;
};

// SPIR-V has no form for these.
constexpr Refusal kRefusals[] = {
    {"GL_ARB_shader_subroutine", "subroutines"},
    {"GL_ARB_bindless_texture", "bindless handles"},
    {"GL_NV_bindless_texture", "bindless handles"},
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

const Backport* FindBackport(std::string_view extension, Version version) {
  const auto* found = std::ranges::find_if(kBackports, [&](const Backport& backport) {
    return backport.name == extension && backport.is_es == version.is_es() &&
           version.number >= backport.lowest_version;
  });
  return found != std::end(kBackports) ? found : nullptr;
}

bool ListHas(std::string_view list, std::string_view element) {
  while (!list.empty()) {
    const size_t length = std::min(list.find(','), list.size());
    if (list.substr(0, length) == element) return true;
    list.remove_prefix(std::min(length + 1, list.size()));
  }
  return false;
}

std::string_view RefusedFeature(std::string_view extension) {
  const auto* found = std::ranges::find(kRefusals, extension, &Refusal::extension);
  return found != std::end(kRefusals) ? found->feature : "";
}

bool IsExtension(std::string_view name) {
  return GlslangKnows(name) || !RefusedFeature(name).empty() ||
         std::ranges::count(kBackports, name, &Backport::name) > 0;
}

bool IsAvailable(std::string_view extension, const Language& language, const Limits& limits) {
  if (extension.starts_with("GL_GOOGLE_")) return GlslangKnows(extension);  // No device sees these.
  return limits.Supports(extension) && RefusedFeature(extension).empty() &&
         (GlslangKnows(extension) || FindBackport(extension, language.version) != nullptr);
}

std::optional<int64_t> PredefinedMacro(std::string_view name, const Language& language,
                                       const Limits& limits) {
  if (IsExtension(name) && !IsAvailable(name, language, limits)) return std::nullopt;
  if (FindBackport(name, language.version) != nullptr) return 1;
  const BuiltInSymbol* macro = FindSymbol(
      name, BuiltInSymbol::kMacro, FlavorBit(language.version, language.dialect), language.stage);
  if (macro == nullptr) return std::nullopt;
  return kBuiltInRecords[macro->record];
}

}  // namespace glsl_link::ir::glsl
