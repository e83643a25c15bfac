// What must survive, whether or not the next stage reads it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ir/diagnostics.h"
#include "ir/program.h"
#include "linker/varyings/boundary.h"

namespace glsl_link::linker::varyings {

// Pins the inputs or the outputs that meet a stage of another program.
void PinOuterInterface(ir::Module& module, ir::StorageClass storage);

bool HasSpecializedSize(const ir::Module& module, ir::Type type);
bool IsCaptured(const ir::Module& producer, ir::Value output);

// Why the varying must stay as it is declared, if it must. `keep` is OptimizeOptions::keep.
std::optional<std::string> WhyPinned(const Boundary& boundary, const Varying& varying,
                                     const std::vector<std::string>& keep);

// Warns of each name in `keep` that no varying has. Only a warning, as another permutation may.
void CheckKeptNames(const ir::Program& program, const std::vector<std::string>& keep,
                    ir::Diagnostics& diagnostics);

// A fragment shader that names gl_SampleID, gl_SamplePosition or a `sample` input runs once for
// each sample, even if the read is dead. This pins one such input, and adds a read that cannot die,
// which it returns; null if there is none.
ir::Value HoldSampleRate(ir::Module& fragment);

// Takes that read away again if another has survived.
void ReleaseSampleRate(ir::Module& fragment, ir::Value read);

}  // namespace glsl_link::linker::varyings
