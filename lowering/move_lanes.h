// Gives the lanes of variables new homes: this is how they shrink, merge and pack.
#pragma once

#include <array>
#include <optional>

#include "ir/module.h"
#include "ir/opt/lanes.h"
#include "lowering/accesses.h"

namespace glsl_link::lowering {

// For each lane of a variable: a lane of a variable with the same dimensions; or a lane of a value
// that is visible everywhere, which loads then give; or nothing, if no one reads it.
using LaneHomes = std::array<ir::Lane, 4>;

// Whether a variable of `type` is a scalar, a vector or arrays of one, that is only loaded and
// stored, and whose lanes only constants index.
bool CanMoveLanes(const ir::Module& module, ir::Type type, const Access& access);

// A variable like `model`, with its dimensions and its symbol, whose vectors have `count` lanes.
ir::Value AddVariableLike(ir::Module& module, ir::Value model, uint32_t count);

// Rewrites the loads and stores. The lists of variables are the caller's to change.
void MoveLanes(ir::Module& module, const ir::ValueMap<std::optional<LaneHomes>>& homes);

}  // namespace glsl_link::lowering
