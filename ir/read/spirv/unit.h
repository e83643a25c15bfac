// A user's SPIR-V file as units that link like compiled GLSL.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "ir/diagnostics.h"
#include "ir/unit.h"

namespace glsl_link::ir {

// Validates `bytes`, and makes one unit for each entry point, which is called `main` whatever its
// name was. A file without one gives a library: a unit whose module has no `entry`. After an error
// there is none. Each unit has the version 0, and follows the rules of `environment`'s SPIR-V.
std::vector<std::shared_ptr<const Unit>> ReadSpirvUnits(std::string name, std::string_view bytes,
                                                        Environment environment,
                                                        Diagnostics& diagnostics);

std::shared_ptr<const Unit> CopyLibraryIntoStage(const Unit& library, Stage stage);

}  // namespace glsl_link::ir
