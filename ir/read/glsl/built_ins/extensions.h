// Which extensions exist, and the macros that the language defines.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "ir/limits.h"
#include "ir/read/glsl/version.h"

namespace glsl_link::ir::glsl {

bool IsExtension(std::string_view name);  // In any version, refused or not.
// What a refused extension would give: "subroutines". Empty for any other.
std::string_view RefusedFeature(std::string_view extension);
bool IsAvailable(std::string_view extension, const Language& language, const Limits& limits);

std::optional<int64_t> PredefinedMacro(std::string_view name, const Language& language,
                                       const Limits& limits);

}  // namespace glsl_link::ir::glsl
