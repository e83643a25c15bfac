// From the sources of a request to units.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "api/link/link_context.h"
#include "ir/unit.h"

namespace glsl_link {

struct ProgramSources {
  struct StageFile {
    const Source* source;
    ir::Stage stage;
  };

  std::vector<StageFile> stage_files;
  std::vector<const Source*> libraries;
  std::vector<const Source*> spirv_files;
  ir::Dialect dialect = ir::Dialect::kVulkan;
};

// Tells what each source is, and the program's dialect. Reports a source that is none of these.
ProgramSources ClassifySources(LinkContext& context);

// Compiles the stage files, and the libraries into each stage that needs them. Reports the errors
// of all of them.
std::vector<std::shared_ptr<const ir::Unit>> CompileSources(const ProgramSources& sources,
                                                            LinkContext& context);

}  // namespace glsl_link
