#include "ir/read/glsl/preprocess/tokens.h"

#include <functional>

namespace glsl_link::ir::glsl {

Words::Words() : slots_(512) {
  spellings_.reserve(slots_.size() / 2);
  spellings_.emplace_back();
}

size_t Words::SlotOf(std::string_view text) const {
  const size_t mask = slots_.size() - 1;
  size_t slot = std::hash<std::string_view>()(text) & mask;
  while (slots_[slot] != 0 && spellings_[slots_[slot]] != text) slot = (slot + 1) & mask;
  return slot;
}

uint32_t Words::Find(std::string_view text) const { return slots_[SlotOf(text)]; }

uint32_t Words::Intern(std::string_view text) {
  uint32_t& slot = slots_[SlotOf(text)];
  if (slot != 0) return slot;
  const uint32_t word = slot = size();
  spellings_.push_back(text);
  if (spellings_.size() * 2 > slots_.size()) {
    slots_.assign(slots_.size() * 4, 0);
    for (uint32_t old = 1; old < size(); ++old) slots_[SlotOf(spellings_[old])] = old;
  }
  return word;
}

}  // namespace glsl_link::ir::glsl
