// Which locations the varyings take, and whether they fit.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "ir/diagnostics.h"
#include "ir/program.h"

namespace glsl_link::linker::varyings {

// For a vector that holds others: what each of its lanes is.
using LaneNames = ir::ValueMap<std::array<std::string, 4>>;

// In order of location, patches last.
std::vector<ir::SlotUse> MapSlots(const ir::Module& module, ir::StorageClass storage,
                                  const LaneNames& names);

// Whether patch outputs and those of vertices, numbered in one row, reach location `limit`.
bool HasPatchesPastLimit(const ir::Module& module, uint32_t limit);

// Reports inputs or outputs that take more than `limit` slots. Patches have as many again.
void CheckSlotLimit(const ir::Module& module, ir::StorageClass storage, uint32_t limit,
                    ir::Diagnostics& diagnostics);

// Where the source declares a variable.
ir::Position DeclaredAt(const ir::Module& module, ir::Value variable);

}  // namespace glsl_link::linker::varyings
