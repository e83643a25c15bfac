// Where inputs and outputs lie.
#pragma once

#include <optional>
#include <vector>

#include "ir/module.h"

namespace glsl_link::linker::varyings {

// The inputs or the outputs that have locations.
std::vector<ir::Value> UserInterface(const ir::Module& module, ir::StorageClass storage);

// Of a variable, or of the first member of its block.
std::optional<uint32_t> LocationOf(const ir::Module& module, ir::Value variable);
uint32_t ComponentOf(const ir::Module& module, ir::Value variable);

// One component of one location, and the lane of a vector that it holds.
struct Cell {
  uint32_t location = 0;
  uint32_t component = 0;
  uint32_t lane = 0;
};

// Stops at far more than any device has.
std::vector<Cell> CellsOf(const ir::Module& module, ir::Value variable);

}  // namespace glsl_link::linker::varyings
