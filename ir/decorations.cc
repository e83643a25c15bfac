#include "ir/decorations.h"

#include <algorithm>

namespace glsl_link::ir {

bool Decorations::Has(Decoration kind) const {
  return std::ranges::find(entries_, kind, &Entry::kind) != entries_.end();
}

std::optional<uint32_t> Decorations::Get(Decoration kind) const {
  const auto found = std::ranges::find(entries_, kind, &Entry::kind);
  return found == entries_.end() ? std::nullopt : found->value;
}

std::optional<BuiltIn> Decorations::built_in() const {
  const std::optional<uint32_t> value = Get(Decoration::BuiltIn);
  return value ? std::optional(static_cast<BuiltIn>(*value)) : std::nullopt;
}

void Decorations::Set(Decoration kind, std::optional<uint32_t> value) {
  const auto place = std::ranges::lower_bound(entries_, kind, {}, &Entry::kind);
  if (place != entries_.end() && place->kind == kind) {
    place->value = value;
  } else {
    entries_.insert(place, {kind, value});
  }
}

void Decorations::Remove(Decoration kind) {
  std::erase_if(entries_, [&](const Entry& entry) { return entry.kind == kind; });
}

void Decorations::Merge(const Decorations& other) {
  for (const Entry& entry : other) Set(entry.kind, entry.value);
}

}  // namespace glsl_link::ir
