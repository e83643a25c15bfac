// The file of --layout. docs/command.md gives its format.
#pragma once

#include <optional>
#include <string>

#include "api/glsl_link.h"
#include "ir/diagnostics.h"
#include "ir/layout.h"

namespace glsl_link {

// Every entry is pinned. An empty file pins nothing.
std::optional<ir::Layout> ParseLayout(const Source& file, ir::Diagnostics& diagnostics);

// The text of `file`, which holds `stored`, once that has grown. It has an entry a line, so that a
// diff shows what has been added. If nothing has, it is the file's own text.
std::string GrownLayoutText(const Source& file, const ir::Layout& stored, const ir::Layout& grown);

}  // namespace glsl_link
