// The error of every target for what it has no form for.
#pragma once

#include <fmt/core.h>

#include <string_view>

#include "ir/diagnostics.h"

namespace glsl_link::codegen {

inline ir::Diagnostic& Refuse(ir::Diagnostics& diagnostics, ir::Position position,
                              std::string_view target, std::string_view what) {
  return diagnostics.Error("target-feature", position,
                           fmt::format("{} cannot express {}", target, what));
}

}  // namespace glsl_link::codegen
