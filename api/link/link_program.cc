#include "api/link/link_program.h"

#include <fmt/core.h>

#include <algorithm>
#include <exception>
#include <new>

#include "api/files/limits_file.h"
#include "api/link/link_context.h"
#include "api/link/report.h"
#include "api/link/sources.h"
#include "api/link/targets.h"
#include "linker/link.h"

namespace glsl_link {
namespace {

void CheckRange(std::string_view name, int64_t value, int64_t least, int64_t most,
                ir::Diagnostics& diagnostics) {
  if (value >= least && value <= most) return;
  diagnostics.Error("option", {},
                    fmt::format("{} must be from {} to {}, not {}", name, least, most, value));
}

void ReadOptions(LinkContext& context) {
  const Options& options = context.options();
  CheckRange("the level of optimisation", options.optimization, 0, 2, context.diagnostics);
  CheckRange("--vgpr-limit", options.vgpr_limit, 16, Options().vgpr_limit, context.diagnostics);
  CheckRange("--sgpr-limit", options.sgpr_limit, 40, Options().sgpr_limit, context.diagnostics);
  if (options.limits.empty()) return;
  if (auto limits = FindLimits(options.limits, context.files, context.diagnostics)) {
    context.limits = std::move(*limits);
  }
}

bool IsUnchanged(const ir::Layout::Entry& before, ir::Layout::Entry after) {
  if (before.pinned) {  // A file does not keep these.
    after.alignment = before.alignment;
    after.preferred = before.preferred;
  }
  return before == after;
}

// The outcome's status is at each moment that of a failure in the running phase.
void RunPhases(const Task& task, LinkContext& context, Outcome& outcome) {
  const Options& options = context.options();
  Status& status = outcome.result.status;

  status = Status::kUsageError;
  ReadOptions(context);
  const std::vector<Target> targets = FindTargets(context);
  const ProgramSources sources = ClassifySources(context);
  if (context.Failed()) return;

  status = Status::kCompileError;
  const std::vector<std::shared_ptr<const ir::Unit>> units = CompileSources(sources, context);
  if (context.Failed()) return;
  if (options.syntax_only) {
    status = Status::kOk;
    return;
  }

  status = Status::kLinkError;
  const linker::LinkOptions link_options = {
      .dialect = sources.dialect,
      .dialect_given = options.dialect.has_value(),
      .separable = options.separable,
      .xfb = options.captured,
      .outer_varyings_need_locations =
          !task.layout_is_stored && std::ranges::any_of(targets, MatchesByNumber),
      .limits = &context.limits,
      .layout = task.layout};
  if (task.declare_only) {
    outcome.layout = linker::DeclaredLayout(units, link_options);
    return;
  }
  std::optional<ir::Program> program = context.runner.Time("link", [&] {
    return linker::Link(units, link_options, context.runner, context.diagnostics);
  });
  if (!program || context.Failed()) return;
  outcome.fits_layout =
      task.layout && std::ranges::equal(task.layout->entries, program->layout.entries, IsUnchanged);
  if (task.layout_is_stored && !outcome.fits_layout) outcome.layout = program->layout;

  status = BuildTargets(std::move(*program), targets, context, outcome.result);
}

}  // namespace

Outcome LinkProgram(const Task& task, FileSnapshot& files, UnitCache& unit_cache) {
  const Options& options = task.request.options;
  LinkContext context = {
      task.request, files, unit_cache,
      ir::PassRunner({options.time_phases, options.dump_ir, options.validate_ir})};
  Outcome outcome;
  try {
    RunPhases(task, context, outcome);
  } catch (const std::bad_alloc&) {
    context.diagnostics.Error("memory", {}, "out of memory");
    outcome.repeatable = false;
  } catch (const std::exception& error) {
    context.diagnostics.Error("internal", {}, fmt::format("glsl-link has a bug: {}", error.what()));
  }
  Result& result = outcome.result;
  result.diagnostics = Report(context.diagnostics, options);
  result.ir_dump = context.runner.dump();
  for (const ir::PassRunner::Timing& timing : context.runner.timings()) {
    result.timings.push_back({std::string(timing.name), timing.nanoseconds, timing.runs});
  }
  return outcome;
}

}  // namespace glsl_link
