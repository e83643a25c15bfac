#include "linker/varyings/optimize.h"

#include <algorithm>
#include <type_traits>

#include "linker/varyings/fates.h"
#include "linker/varyings/forward.h"
#include "linker/varyings/hoist_affine.h"
#include "linker/varyings/pack.h"
#include "linker/varyings/pins.h"
#include "linker/varyings/prune.h"
#include "linker/varyings/rebuild_affine.h"
#include "linker/varyings/separate.h"
#include "linker/varyings/slots.h"
#include "lowering/localize.h"
#include "lowering/optimize_stage.h"

namespace glsl_link::linker {

using namespace ir;
using namespace varyings;

namespace {

class ProgramOptimizer {
 public:
  ProgramOptimizer(Program& program, const OptimizeOptions& options, PassRunner& runner)
      : program_(program), options_(options), runner_(runner) {
    for (size_t at = 1; at < program.stages.size(); ++at) {
      boundaries_.push_back({program.stages[at - 1].module, program.stages[at].module});
    }
  }

  bool Run(Diagnostics& diagnostics) {
    const size_t errors = diagnostics.error_count();
    PinOuterInterfaces();
    for (Boundary& boundary : boundaries_) {
      runner_.Time("flatten", [&] { FlattenBoundary(boundary); });
      Inspect("flatten", boundary);
    }
    for (LinkedStage& stage : program_.stages) lowering::StoreInitialOutputs(stage.module);
    CheckKeptNames(program_, options_.keep, diagnostics);
    if (options_.explain) StartReports();
    // Whether a program links never depends on the level.
    if (options_.level == 0 && Fits()) {
      if (options_.explain) ReportUnchanged();
      return true;
    }
    const Value sample_read = last().stage == Stage::kFragment ? HoldSampleRate(last()) : Value{};
    for (LinkedStage& stage : program_.stages) {
      if (!lowering::InlineStage(stage.module, runner_, diagnostics)) return false;
    }
    Simplify(0);
    for (size_t at = 0; at < boundaries_.size(); ++at) Forward(at);
    if (options_.level >= 2 && options_.support.fragment_highp && !boundaries_.empty())
      MoveAffineCode(boundaries_.size() - 1);
    runner_.Time("prune varyings", [&] { PruneDeadVaryings(boundaries_); });
    Pack();
    ReleaseSampleRate(last(), sample_read);
    CheckLimits(diagnostics);
    return diagnostics.error_count() == errors;
  }

 private:
  Module& first() { return program_.stages.front().module; }
  Module& last() { return program_.stages.back().module; }

  // Returns `change()`, which works on both stages of boundary `at`.
  template <typename Change>
  std::invoke_result_t<Change> Step(std::string_view name, size_t at, const Change& change) {
    auto result = runner_.Time(name, change);
    Inspect(name, boundaries_[at]);
    return result;
  }

  void Inspect(std::string_view name, const Boundary& boundary) {
    runner_.Inspect(name, boundary.producer);
    runner_.Inspect(name, boundary.consumer);
  }

  void PinOuterInterfaces() {
    if (first().stage != Stage::kVertex) PinOuterInterface(first(), StorageClass::Input);
    if (last().stage != Stage::kFragment) PinOuterInterface(last(), StorageClass::Output);
  }

  UniformMover::Reach UniformReach(size_t at) const {
    using enum UniformMover::Reach;
    const LinkedStage& earlier = program_.stages[at];
    const LinkedStage& later = program_.stages[at + 1];
    if (!options_.support.fragment_highp && later.module.stage == Stage::kFragment) return kNone;
    if (program_.dialect == Dialect::kVulkan) return kShared;
    // A stage may be written out in its own version, which may lack what the other's has.
    return earlier.version == later.version ? kProgram : kNone;
  }

  void Simplify(size_t stage) {
    const Liveness liveness = lowering::SimplifyStage(program_.stages[stage].module, runner_);
    if (stage > 0) boundaries_[stage - 1].NoteReads(liveness);
  }

  // Needs: the stages up to boundary `at` simplified. Leaves: the next one too.
  void Forward(size_t at) {
    Boundary& boundary = boundaries_[at];
    const Liveness unsplit = lowering::SimplifyStage(boundary.consumer, runner_);
    if (Step("split varyings", at, [&] { return SplitVaryings(boundary, options_.keep); })) {
      Simplify(at);
      Simplify(at + 1);
    } else {
      boundary.NoteReads(unsplit);
    }
    if (Step("forward varyings", at,
             [&] { return ForwardKnownOutputs(boundary, UniformReach(at)); }))
      Simplify(at + 1);
  }

  void MoveAffineCode(size_t at) {
    Boundary& boundary = boundaries_[at];
    for (const auto move : {HoistAffineCode, RebuildAffineVaryings}) {
      if (!Step("move affine code", at, [&] { return move(boundary, UniformReach(at)); })) continue;
      Simplify(at);
      Simplify(at + 1);
    }
  }

  void Pack() {
    std::vector<bool> has_changed(program_.stages.size());
    for (size_t at = 0; at < boundaries_.size(); ++at) {
      Boundary& boundary = boundaries_[at];
      const bool may_flatten = options_.support.flat && boundary.consumer.stage == Stage::kFragment;
      const varyings::Packing packing = Step("pack varyings", at, [&] {
        return PackVaryings(boundary, may_flatten, options_.support.max_slots);
      });
      if (packing.has_moved_lanes) has_changed[at] = has_changed[at + 1] = true;
      if (!options_.explain) continue;
      program_.interfaces[at].varyings = DescribeFates(boundary);
      program_.interfaces[at].after =
          MapSlots(boundary.producer, StorageClass::Output, packing.names);
    }
    for (size_t at = 0; at < has_changed.size(); ++at) {
      Module& module = program_.stages[at].module;
      if (has_changed[at]) lowering::SimplifyStage(module, runner_);
      lowering::FinishStage(module, runner_);
    }
  }

  void CheckLimits(Diagnostics& diagnostics) {
    const uint32_t limit = options_.support.max_slots;
    if (first().stage != Stage::kVertex)
      CheckSlotLimit(first(), StorageClass::Input, limit, diagnostics);
    for (const LinkedStage& stage : program_.stages) {
      if (stage.module.stage == Stage::kFragment) continue;
      CheckSlotLimit(stage.module, StorageClass::Output, limit, diagnostics);
    }
  }

  bool Fits() {
    Diagnostics overflows;
    CheckLimits(overflows);
    return !overflows.HasErrors() && std::ranges::none_of(boundaries_, [&](const Boundary& each) {
      return HasPatchesPastLimit(each.producer, options_.support.max_slots);
    });
  }

  void StartReports() {
    for (const Boundary& boundary : boundaries_) {
      program_.interfaces.push_back(
          {.producer = boundary.producer.stage,
           .consumer = boundary.consumer.stage,
           .before = MapSlots(boundary.producer, StorageClass::Output, LaneNames())});
    }
  }

  void ReportUnchanged() {
    for (size_t at = 0; at < boundaries_.size(); ++at) {
      Boundary& boundary = boundaries_[at];
      boundary.varyings = MatchVaryings(boundary.producer, boundary.consumer);
      for (Varying& varying : boundary.varyings) varying.pin = "-O0 leaves varyings alone";
      program_.interfaces[at].varyings = DescribeFates(boundary);
      program_.interfaces[at].after = program_.interfaces[at].before;
    }
  }

  Program& program_;
  const OptimizeOptions& options_;
  PassRunner& runner_;
  std::vector<Boundary> boundaries_;
};

}  // namespace

bool Optimize(Program& program, const OptimizeOptions& options, PassRunner& runner,
              Diagnostics& diagnostics) {
  return ProgramOptimizer(program, options, runner).Run(diagnostics);
}

}  // namespace glsl_link::linker
