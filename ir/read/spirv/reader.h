// SPIR-V to IR.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "ir/diagnostics.h"
#include "ir/module.h"

namespace glsl_link::ir {

// The file that an OpLine names, or null.
using FileFinder = std::function<const SourceFile*(std::string_view name)>;

// Reads a module whose entry point, if it has one, becomes `entry`. Functions and globals keep
// their order, and their linkage name or else their OpName. RelaxedPrecision on a variable is its
// kRelaxed flag. `file` is blamed for what has no position of its own.
//
// The structure of the words is checked, and the types of operands are not.
std::optional<Module> ReadSpirv(std::span<const uint32_t> words, const SourceFile* file,
                                const FileFinder& find_file, Diagnostics& diagnostics);

// One module for each entry point, with only what belongs to it; one without an `entry` if there is
// no entry point; none after an error.
std::vector<Module> ReadSpirvStages(std::span<const uint32_t> words, const SourceFile* file,
                                    const FileFinder& find_file, Diagnostics& diagnostics);

}  // namespace glsl_link::ir
