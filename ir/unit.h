// One source file, compiled alone for one stage. It never changes, so any number of programs and
// threads may share it.
#pragma once

#include <memory>
#include <vector>

#include "ir/declarations.h"
#include "ir/module.h"
#include "ir/source.h"

namespace glsl_link::ir {

struct Unit {
  // The file itself, then its includes. Every Position in the unit points at one of them.
  std::vector<std::shared_ptr<const SourceFile>> files;
  // What positions name besides: the lines after each #line, and the -D options.
  std::vector<std::shared_ptr<const SourceFile>> excerpts;
  Dialect dialect = Dialect::kVulkan;
  Declarations declarations;
  // A function that is called and not defined is an import. `modes` holds only what the file
  // declares or its code implies. An implicitly sized array is as long as this file needs.
  Module module;

  Stage stage() const { return module.stage; }
};

}  // namespace glsl_link::ir
