// Names for the C-like languages that we emit.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>

namespace glsl_link::lowering {

// Letters, digits and single underscores, with no digit first: "Surf.st" gives "Surf_st".
std::string MakeIdentifier(std::string_view name);

// "legacy_Vertex" for "gl_Vertex", since no language lets us declare that. Else `name`.
std::string WithoutReservedPrefix(const std::string& name);

// Whether `word` is in `words`, which has a space before and after each of them.
bool IsListed(std::string_view words, std::string_view word);

// Hands out identifiers that differ from each other and from a language's keywords.
class NameScope {
 public:
  // `keywords` is as for IsListed, and outlives the scope.
  explicit NameScope(std::string_view keywords) : keywords_(keywords) {}

  // An identifier like `wanted`, with a number after it if need be.
  std::string Take(std::string_view wanted);
  // Keeps `name` from being handed out. Returns whether it was free.
  bool Reserve(const std::string& name) { return taken_.emplace(name, 0).second; }

 private:
  std::string_view keywords_;
  std::unordered_map<std::string, uint32_t> taken_;  // With the last number put after each.
};

}  // namespace glsl_link::lowering
