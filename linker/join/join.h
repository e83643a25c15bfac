// Joins the units of a stage into one module.
#pragma once

#include <vector>

#include "ir/module.h"
#include "linker/rules/capture_plan.h"
#include "linker/scope/scope.h"

namespace glsl_link::linker {

struct JoinedStage {
  ir::Module module;
  std::vector<ir::Value> variables;  // For each of the stage's globals. Null for a plain constant.
};

// Needs: the rules hold, and numbers are assigned. Copies every global once, and the functions that
// `main` and the initialisers reach. Nothing is inlined.
JoinedStage JoinStage(const StageScope& stage, const ProgramScope& program);

// Leaves: the captured outputs, and no others, have Offset, XfbBuffer and XfbStride.
void ApplyCapture(const CapturePlan& plan, const StageScope& stage, const ProgramScope& program,
                  JoinedStage& joined);

// Removes the built-ins and the capabilities that only the uncalled functions of libraries need.
void RemoveTracesOfUnreachedCode(const StageScope& stage, JoinedStage& joined);

}  // namespace glsl_link::linker
