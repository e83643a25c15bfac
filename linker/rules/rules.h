// The link rules, a family a function and a file. They read declarations only, so a verdict never
// depends on optimisation. docs/link-rules.md lists each rule under the name that it reports.
//
// Section numbers are those of GLSL 4.60, ESSL 3.20 and OpenGL 4.6, unless a comment
// names another version.
#pragma once

#include <string_view>

#include "ir/diagnostics.h"
#include "linker/scope/scope.h"

namespace glsl_link::linker {

// Of the program.
void CheckStages(const ProgramScope& program, ir::Diagnostics& diagnostics);
void CheckGlobals(const ProgramScope& program, ir::Diagnostics& diagnostics);
void CheckArraySizes(const ProgramScope& program, ir::Diagnostics& diagnostics);
void CheckBuiltIns(const ProgramScope& program, ir::Diagnostics& diagnostics);
void CheckResources(const ProgramScope& program, ir::Diagnostics& diagnostics);
void CheckLimits(const ProgramScope& program, ir::Diagnostics& diagnostics);

// Of one stage.
void CheckFunctions(const StageScope& stage, ir::Diagnostics& diagnostics);
void CheckSpecialization(const StageScope& stage, ir::Diagnostics& diagnostics);
void CheckStageQualifiers(const StageScope& stage, const ProgramScope& program,
                          ir::Diagnostics& diagnostics);
void CheckLocations(const StageScope& stage, const ProgramScope& program,
                    ir::Diagnostics& diagnostics);
void CheckStreams(const StageScope& stage, const ProgramScope& program,
                  ir::Diagnostics& diagnostics);

// Of two neighbouring stages.
void CheckVaryings(const StageScope& producer, const StageScope& consumer,
                   const ProgramScope& program, ir::Diagnostics& diagnostics);

// Reports a `need` above a limit that the device sets, and returns that error.
ir::Diagnostic* CheckLimit(const ProgramScope& program, ir::Limit limit, uint64_t need,
                           ir::Position position, std::string_view what,
                           ir::Diagnostics& diagnostics);

}  // namespace glsl_link::linker
