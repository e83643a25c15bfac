#include "codegen/source/glsl_qualifiers.h"

#include <fmt/core.h>

#include <array>
#include <string_view>
#include <utility>

#include "ir/declarations.h"

namespace glsl_link::codegen {
namespace {

using namespace ir;
using DecorationWord = std::pair<Decoration, std::string_view>;

constexpr std::array<DecorationWord, 7> kLayoutWords = {{
    {Decoration::Location, "location"},
    {Decoration::Component, "component"},
    {Decoration::Index, "index"},
    {Decoration::Binding, "binding"},
    {Decoration::Stream, "stream"},
    {Decoration::XfbBuffer, "xfb_buffer"},
    {Decoration::XfbStride, "xfb_stride"},
}};

constexpr std::array<DecorationWord, 12> kQualifierWords = {{
    {Decoration::Invariant, "invariant "},
    {Decoration::Flat, "flat "},
    {Decoration::NoPerspective, "noperspective "},
    {Decoration::PerVertexKHR, "pervertexEXT "},
    {Decoration::Centroid, "centroid "},
    {Decoration::Sample, "sample "},
    {Decoration::Patch, "patch "},
    {Decoration::Coherent, "coherent "},
    {Decoration::Volatile, "volatile "},
    {Decoration::Restrict, "restrict "},
    {Decoration::NonWritable, "readonly "},
    {Decoration::NonReadable, "writeonly "},
}};

}  // namespace

std::string LayoutQualifier(const Decorations& decorations, StorageClass storage,
                            std::vector<std::string> items) {
  for (const auto& [kind, word] : kLayoutWords) {
    if (const auto value = decorations.Get(kind))
      items.push_back(fmt::format("{} = {}", word, *value));
  }
  if (const auto offset = decorations.Get(Decoration::Offset)) {
    items.push_back(
        fmt::format("{}offset = {}", storage == StorageClass::Output ? "xfb_" : "", *offset));
  }
  std::string text;
  for (const std::string& item : items) text += (text.empty() ? "layout(" : ", ") + item;
  return text.empty() ? text : text + ") ";
}

std::string OtherQualifiers(const Decorations& decorations) {
  std::string text;
  for (const auto& [kind, word] : kQualifierWords) {
    if (decorations.Has(kind)) text += word;
  }
  return text;
}

bool IsDeclaredSmooth(const Symbol& symbol) {
  if (symbol.declaration == nullptr) return false;
  const Qualifiers* qualifiers = &symbol.declaration->qualifiers;
  for (const Member& member : symbol.declaration->type.members) {
    if (member.name == symbol.name) qualifiers = &member.qualifiers;
  }
  return qualifiers->interpolation == Interpolation::kSmooth;
}

std::string InterfaceKeyword(Stage stage, StorageClass storage, bool legacy) {
  const bool is_input = storage == StorageClass::Input;
  if (!legacy) return is_input ? "in " : "out ";
  return is_input && stage == Stage::kVertex ? "attribute " : "varying ";
}

}  // namespace glsl_link::codegen
