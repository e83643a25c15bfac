// One link, from the text of the sources to the bytes of the outputs.
#pragma once

#include "api/files/file_snapshot.h"
#include "api/glsl_link.h"
#include "api/link/unit_cache.h"
#include "ir/layout.h"

namespace glsl_link {

struct Task {
  const Request& request;              // Its layout is not looked at.
  const ir::Layout* layout = nullptr;  // Numbers to keep.
  bool layout_is_stored = false;       // So the other half of a partial program can know them.
  bool declare_only = false;           // Stops once the outcome has the program's declared layout.
};

struct Outcome {
  Result result;             // Without the files and the layout.
  ir::Layout layout;         // The declared one, or a stored one that has grown.
  bool fits_layout = false;  // The program was numbered, and added nothing to the task's layout.
  bool repeatable = true;    // Nothing but the task and its files led to it.
};

Outcome LinkProgram(const Task& task, FileSnapshot& files, UnitCache& unit_cache);

}  // namespace glsl_link
