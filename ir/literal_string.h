// Text in literals, as SPIR-V packs it: four bytes a word, and a NUL at the end.
#pragma once

#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <vector>

namespace glsl_link::ir {

inline void AppendLiteralString(std::vector<uint32_t>& words, std::string_view text) {
  const size_t start = words.size();
  words.resize(start + text.size() / 4 + 1);
  text.copy(reinterpret_cast<char*>(&words[start]), text.size());
}

inline std::string_view LiteralString(std::span<const uint32_t> words) {
  const std::string_view bytes(reinterpret_cast<const char*>(words.data()), words.size_bytes());
  return bytes.substr(0, bytes.find('\0'));
}

}  // namespace glsl_link::ir
