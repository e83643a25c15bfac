// The versions of the language, and which stages and dialects each one has.
#pragma once

#include <string>

#include "ir/read/glsl/report.h"
#include "ir/source.h"

namespace glsl_link::ir::glsl {

// What decides which built-ins a source sees.
struct Language {
  Version version;
  Dialect dialect = Dialect::kVulkan;
  Stage stage = Stage::kVertex;
};

std::string Name(Version version);  // "GLSL 4.50", "GLSL ES 3.00"

inline Dialect OtherDialect(Dialect dialect) {
  return dialect == Dialect::kVulkan ? Dialect::kOpenGl : Dialect::kVulkan;
}

// Reports a version that does not exist, or that lacks the dialect or the stage.
void CheckLanguage(const Language& language, Position position, Report& report);

}  // namespace glsl_link::ir::glsl
