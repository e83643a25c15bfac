#include "ir/program.h"

namespace glsl_link::ir {

Program Program::Clone() const {
  Program copy{.dialect = dialect,
               .separable = separable,
               .interfaces = interfaces,
               .layout = layout,
               .limits = limits,
               .units = units,
               .merged_declarations = merged_declarations};
  for (const LinkedStage& stage : stages) {
    copy.stages.push_back({stage.module.Clone(), stage.version, stage.extensions});
  }
  return copy;
}

}  // namespace glsl_link::ir
