#pragma once

#include <optional>
#include <string>

#include "api/files/file_snapshot.h"
#include "ir/diagnostics.h"
#include "ir/limits.h"

namespace glsl_link {

// The limits of the profile with that name, or else of the file at that path.
std::optional<ir::Limits> FindLimits(const std::string& name_or_path, FileSnapshot& files,
                                     ir::Diagnostics& diagnostics);

}  // namespace glsl_link
