// What the phases of one link share.
#pragma once

#include <memory>
#include <vector>

#include "api/files/file_snapshot.h"
#include "api/glsl_link.h"
#include "api/link/unit_cache.h"
#include "ir/diagnostics.h"
#include "ir/limits.h"
#include "ir/pass_runner.h"
#include "ir/source.h"

namespace glsl_link {

struct LinkContext {
  const Request& request;
  FileSnapshot& files;
  UnitCache& unit_cache;
  ir::PassRunner runner;
  ir::Diagnostics diagnostics;
  ir::Limits limits;
  // They hold the files that the diagnostics point at.
  std::vector<std::shared_ptr<const Compilation>> compilations;

  const Options& options() const { return request.options; }

  bool Failed() const {
    const bool strict = options().warnings && options().warnings_are_errors;
    return strict ? !diagnostics.all().empty() : diagnostics.HasErrors();
  }
};

// The public header repeats these enums of the IR, value for value.
inline ir::Stage ToIr(Stage stage) { return static_cast<ir::Stage>(stage); }
inline Stage FromIr(ir::Stage stage) { return static_cast<Stage>(stage); }
inline ir::Dialect ToIr(Dialect dialect) { return static_cast<ir::Dialect>(dialect); }
inline ir::Environment ToIr(Environment value) { return static_cast<ir::Environment>(value); }

}  // namespace glsl_link
