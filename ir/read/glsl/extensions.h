// Which extensions exist, and what they give where glslang asks for a later version.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "ir/limits.h"
#include "ir/read/glsl/version.h"

namespace glsl_link::ir::glsl {

// Each list is separated by commas.
struct Backport {
  std::string_view name;
  int lowest_version;  // Of GLSL, or of GLSL ES if `is_es`.
  int donor_version;   // The GLSL that has the keywords and built-ins in `names`.
  std::string_view names;
  std::string_view features;      // As glslang calls them when it asks for a version.
  const char* implies = nullptr;  // An extension of glslang's that has the same rules.
  bool is_es = false;
};

// Null if glslang needs no help with the extension, or if `version` cannot have it.
const Backport* FindBackport(std::string_view extension, Version version);
bool ListHas(std::string_view list, std::string_view element);

bool IsExtension(std::string_view name);  // In any version, refused or not.
// What a refused extension would give: "subroutines". Empty for any other.
std::string_view RefusedFeature(std::string_view extension);
bool IsAvailable(std::string_view extension, const Language& language, const Limits& limits);

std::optional<int64_t> PredefinedMacro(std::string_view name, const Language& language,
                                       const Limits& limits);

}  // namespace glsl_link::ir::glsl
