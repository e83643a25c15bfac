// SPIR-V to IR.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string_view>

#include "ir/diagnostics.h"
#include "ir/module.h"

namespace glsl_link::ir {

// The file that an OpLine names, or null.
using FileFinder = std::function<const SourceFile*(std::string_view name)>;

// Reads a module with one entry point, which becomes `entry`. Functions and globals keep their
// OpName and their order. `file` is blamed for what has no position of its own.
std::optional<Module> ReadSpirv(std::span<const uint32_t> words, const SourceFile* file,
                                const FileFinder& find_file, Diagnostics& diagnostics);

}  // namespace glsl_link::ir
