// The IR as text, for dumps and tests. docs/architecture.md shows the form.
#pragma once

#include <optional>
#include <string>

#include "ir/diagnostics.h"
#include "ir/module.h"

namespace glsl_link::ir {

// Values are numbered in order of appearance, so equal modules give equal text.
std::string Print(const Module& module);

// Takes what Print gives. The module is valid.
std::optional<Module> Parse(const SourceFile& file, Diagnostics& diagnostics);

}  // namespace glsl_link::ir
