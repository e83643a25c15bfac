#include "linker/link.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "linker/join/join.h"
#include "linker/numbers/numbers.h"
#include "linker/rules/capture_plan.h"
#include "linker/rules/rules.h"
#include "linker/scope/scope.h"

namespace glsl_link::linker {
namespace {

using namespace ir;

CapturePlan CheckRules(const ProgramScope& program, Diagnostics& diagnostics) {
  const size_t errors = diagnostics.error_count();
  CheckStages(program, diagnostics);
  // Stages that cannot be neighbours have no interface to find fault with.
  const bool is_pipeline = diagnostics.error_count() == errors;
  for (const StageScope& stage : program.stages) {
    CheckFunctions(stage, diagnostics);
    CheckSpecialization(stage, diagnostics);
    CheckStageQualifiers(stage, program, diagnostics);
    CheckLocations(stage, program, diagnostics);
    CheckStreams(stage, program, diagnostics);
    const StageScope* producer = program.ProducerOf(stage);
    if (is_pipeline && producer != nullptr) CheckVaryings(*producer, stage, program, diagnostics);
  }
  CheckGlobals(program, diagnostics);
  CheckArraySizes(program, diagnostics);
  CheckBuiltIns(program, diagnostics);
  CheckResources(program, diagnostics);
  CheckLimits(program, diagnostics);
  return PlanCapture(program, diagnostics);
}

// Passes on `found`, and notes each error that the other dialect would not give.
void ReportWithOtherDialect(const Diagnostics& found, Units units, const ProgramScope& program,
                            Diagnostics& diagnostics) {
  const Dialect other = program.is_opengl() ? Dialect::kVulkan : Dialect::kOpenGl;
  const bool compares = found.HasErrors() && program.CouldFollow(other);
  const auto key = [](const Diagnostic& each) {
    return std::tuple(each.rule, each.position.file, each.position.line, each.position.column);
  };
  std::set<decltype(key({}))> in_other;
  if (compares) {
    Diagnostics others;
    CheckRules(BuildScope(units, *program.options, other), others);
    for (const Diagnostic& each : others.all()) {
      if (each.severity == Severity::kError) in_other.insert(key(each));
    }
  }
  for (Diagnostic each : found.all()) {
    if (compares && each.severity == Severity::kError && each.rule != "dialect-ambiguous" &&
        !in_other.contains(key(each))) {
      each.AddNote({}, fmt::format("with --dialect={} this is not an error",
                                   other == Dialect::kVulkan ? "vulkan" : "opengl"));
    }
    diagnostics.Add(std::move(each));
  }
}

LinkedStage LinkStage(const StageScope& stage, const ProgramScope& scope, const CapturePlan& plan) {
  JoinedStage joined = JoinStage(stage, scope);
  ApplyCapture(plan, stage, scope, joined);
  RemoveTracesOfUnreachedCode(stage, joined);
  constexpr Version kForSpirv{450, Profile::kCore};
  LinkedStage linked{std::move(joined.module),
                     stage.version.number != 0 ? stage.version : kForSpirv};
  for (const Unit* unit : stage.units) {
    for (const std::string& extension : unit->declarations.extensions) {
      if (std::ranges::count(linked.extensions, extension) == 0)
        linked.extensions.push_back(extension);
    }
  }
  return linked;
}

}  // namespace

std::optional<Program> Link(Units units, const LinkOptions& options, PassRunner& runner,
                            Diagnostics& diagnostics) {
  if (units.empty()) {
    diagnostics.Error("stage-missing", {}, "there are only libraries; a program needs a stage");
    return std::nullopt;
  }
  ProgramScope scope =
      runner.Time("resolve names", [&] { return BuildScope(units, options, options.dialect); });
  Diagnostics found;
  const CapturePlan plan =
      runner.Time("check link rules", [&] { return CheckRules(scope, found); });
  ReportWithOtherDialect(found, units, scope, diagnostics);
  if (found.HasErrors()) return std::nullopt;

  const size_t errors = diagnostics.error_count();
  Program program{
      .dialect = options.dialect, .separable = options.separable, .limits = *scope.limits};
  program.layout = runner.Time("assign numbers", [&] { return AssignNumbers(scope, diagnostics); });
  if (diagnostics.error_count() > errors) return std::nullopt;

  for (const StageScope& stage : scope.stages) {
    program.stages.push_back(
        runner.Time("join files", [&] { return LinkStage(stage, scope, plan); }));
    runner.Inspect("join files", program.stages.back().module);
    for (const StageGlobal& global : stage.globals) {
      if (global.merged) program.merged_declarations.push_back(global.merged);
    }
  }
  program.units.assign(units.begin(), units.end());
  return program;
}

bool HasUnresolvedCall(Units units, Stage stage) {
  StageScope scope = CollectStage(units, stage);
  ResolveCalls(scope);
  return std::ranges::any_of(scope.external_calls, [](const ExternalCall& call) {
    return call.matches.size() != 1 ||
           !SameParameterTypes(*call.prototype.signature, *call.matches[0].signature);
  });
}

Layout DeclaredLayout(Units units, const LinkOptions& options) {
  Layout layout;
  if (units.empty()) return layout;
  ProgramScope scope = BuildScope(units, options, options.dialect);
  Diagnostics diagnostics;
  CheckRules(scope, diagnostics);
  if (diagnostics.HasErrors()) return layout;
  const std::vector<Claim> claims = CollectClaims(scope, true);
  if (options.layout != nullptr) AssignNumbers(scope, diagnostics);
  if (!diagnostics.HasErrors()) EnterClaims(claims, layout);
  return layout;
}

}  // namespace glsl_link::linker
