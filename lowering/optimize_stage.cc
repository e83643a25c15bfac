#include "lowering/optimize_stage.h"

#include "ir/opt/dead_code.h"
#include "ir/opt/fuse_extractions.h"
#include "ir/opt/promote.h"
#include "ir/opt/simplify.h"
#include "ir/opt/unroll.h"
#include "lowering/inline_calls.h"
#include "lowering/localize.h"
#include "lowering/shrink_variables.h"
#include "lowering/split_variables.h"

namespace glsl_link::lowering {

using namespace ir;

namespace {

// Each round can turn one more level of loops and indices into constants.
constexpr int kMaxRounds = 5;

bool SplitAndPromote(Module& module, PassRunner& runner) {
  if (module[module.entry].locals.empty()) return false;
  const bool has_split = runner.Run("split", SplitLocals, module);
  return runner.Run("promote", PromoteLocals, module) || has_split;
}

}  // namespace

bool InlineStage(Module& module, PassRunner& runner, Diagnostics& diagnostics) {
  if (!runner.Run("inline", InlineCalls, module, diagnostics)) return false;
  runner.Run("localize", LocalizePrivates, module);
  return true;
}

Liveness SimplifyStage(Module& module, PassRunner& runner) {
  runner.Run("localize", ShadowOutputs, module);
  SplitAndPromote(module, runner);
  MarkInvariantValues(module);
  for (int round = 1;; ++round) {
    runner.Run("simplify", Simplify, module);
    Liveness liveness = runner.Time("dead code", [&] { return FindLiveLanes(module); });
    runner.Run("dead code", RemoveDeadCode, module, liveness);
    if (round == kMaxRounds) return liveness;
    // A round is repeated only for what this one has made possible.
    if (!SplitAndPromote(module, runner) && !runner.Run("unroll", UnrollLoops, module) &&
        !runner.Run("shrink", ShrinkVariables, module, liveness)) {
      return liveness;
    }
  }
}

void FinishStage(Module& module, PassRunner& runner) {
  runner.Run("fuse", FuseExtractions, module);
}

void CleanUpStage(Module& module, PassRunner& runner) {
  SimplifyStage(module, runner);
  FinishStage(module, runner);
}

bool OptimizeStage(Module& module, PassRunner& runner, Diagnostics& diagnostics) {
  if (!InlineStage(module, runner, diagnostics)) return false;
  CleanUpStage(module, runner);
  return true;
}

}  // namespace glsl_link::lowering
