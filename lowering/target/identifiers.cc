#include "lowering/target/identifiers.h"

#include <fmt/core.h>

namespace glsl_link::lowering {

std::string MakeIdentifier(std::string_view name) {
  const auto is_digit = [](char character) { return character >= '0' && character <= '9'; };
  std::string identifier;
  for (const char character : name) {
    const bool is_letter =
        (character >= 'a' && character <= 'z') || (character >= 'A' && character <= 'Z');
    if (is_letter || is_digit(character)) {
      identifier += character;
    } else if (!identifier.ends_with('_')) {
      identifier += '_';
    }
  }
  if (!name.ends_with('_') && identifier.ends_with('_')) identifier.pop_back();
  if (identifier.empty() || is_digit(identifier[0])) identifier.insert(0, "v");
  return identifier;
}

std::string WithoutReservedPrefix(const std::string& name) {
  return name.starts_with("gl_") ? "legacy" + name.substr(2) : name;
}

bool IsListed(std::string_view words, std::string_view word) {
  return words.find(fmt::format(" {} ", word)) != std::string_view::npos;
}

std::string NameScope::Take(std::string_view wanted) {
  std::string stem = MakeIdentifier(wanted);
  if (Reserve(stem) && !IsListed(keywords_, stem)) return stem;
  for (uint32_t& number = taken_[stem];;) {
    std::string name = fmt::format("{}{}{}", stem, stem.ends_with('_') ? "" : "_", ++number);
    if (Reserve(name)) return name;
  }
}

}  // namespace glsl_link::lowering
