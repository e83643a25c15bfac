#include "linker/varyings/rebuild_affine.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "linker/varyings/affine.h"
#include "linker/varyings/written_lanes.h"
#include "lowering/entry_code.h"
#include "lowering/move_lanes.h"

namespace glsl_link::linker::varyings {

using namespace ir;

namespace {

// Interpolating a lane takes about as many operations, so rebuilding it costs the fragment nothing.
constexpr size_t kMaxRebuildSteps = 3;

class Rebuilder {
 public:
  Rebuilder(Boundary& boundary, UniformMover::Reach reach)
      : boundary_(boundary),
        mover_(boundary.producer, boundary.consumer, reach),
        head_builder_(boundary.consumer, head_),
        tail_builder_(boundary.producer, tail_) {}

  bool Run() {
    FindChains();
    std::map<Base, size_t> sharers;
    for (const Chain& chain : chains_) {
      for (const Lane& lane : chain.lanes) ++sharers[{chain.kind, lane}];
    }
    // Each lane picks the nearest of the bases that the most lanes share.
    std::map<Base, std::vector<Chain*>> groups;
    for (Chain& chain : chains_) {
      const auto base = std::ranges::max_element(chain.lanes, {}, [&](Lane lane) {
        return sharers[{chain.kind, lane}];
      });
      chain.steps.resize(static_cast<size_t>(base - chain.lanes.begin()));
      groups[{chain.kind, *base}].push_back(&chain);
    }
    for (const auto& [base, group] : groups) {
      if (group.size() > 1) Rebuild(base.second, group);
    }
    if (head_.empty()) return false;
    lowering::MoveLanes(boundary_.consumer, homes_);
    lowering::PrependToEntry(boundary_.consumer, head_);
    lowering::AppendToEntry(boundary_.producer, tail_);
    return true;
  }

 private:
  using Base = std::pair<VaryingClass, Lane>;

  // `steps[i]` makes `lanes[i]` from `lanes[i + 1]`; the first lane is the one that is passed.
  struct Chain {
    size_t varying = 0;
    uint32_t lane = 0;
    VaryingClass kind;
    std::vector<Lane> lanes;
    std::vector<AffineStep> steps;
  };

  void FindChains() {
    const ValueMap<LaneWrites> written = FindWrittenLanes(boundary_.producer);

    for (size_t index = 0; index < boundary_.varyings.size(); ++index) {
      const Varying& varying = boundary_.varyings[index];
      if (!AllowsMotion(boundary_, varying) || varying.is_uniform) continue;
      for (uint32_t lane = 0; lane < 4; ++lane) {
        const Lane source = OnlySource(written[varying.output][lane]).value_or(Lane{});
        if (!source.value || !HasLane(varying.read, lane)) continue;
        Chain& chain =
            chains_.emplace_back(Chain{index, lane, ClassOf(boundary_, varying), {source}});
        while (chain.steps.size() < kMaxRebuildSteps) {
          std::optional<AffineStep> step =
              FindAffineStep(boundary_.producer, chain.lanes.back(), mover_);
          if (!step || step->varying.size() != 1) break;
          chain.lanes.push_back(step->operands[step->varying[0]]);
          chain.steps.push_back(std::move(*step));
        }
      }
    }
  }

  void Rebuild(Lane base, const std::vector<Chain*>& group) {
    std::vector<Varying>& varyings = boundary_.varyings;
    const auto carrier =
        std::ranges::find_if(group, [](const Chain* chain) { return chain->steps.empty(); });
    const Chain& first = carrier != group.end() ? **carrier : *group[0];
    size_t passed = first.varying;
    if (carrier == group.end()) {
      const std::string name =
          fmt::format("{}_base_{}", boundary_.producer.symbol(varyings[passed].output).name,
                      "xyzw"[first.lane]);
      varyings.push_back(AddVarying(boundary_, varyings[passed], name,
                                    tail_builder_.Swizzle(base.value, {base.index}),
                                    tail_builder_));
      passed = varyings.size() - 1;
    }
    const Value start = head_builder_.Swizzle(head_builder_.Load(varyings[passed].input),
                                              {carrier != group.end() ? first.lane : 0});
    for (const Chain* chain : group) {
      if (chain->steps.empty()) continue;
      Value value = start;
      for (size_t at = chain->steps.size(); at-- > 0;)
        value = RepeatStep(chain->steps[at], {value}, mover_, head_builder_);
      Varying& varying = varyings[chain->varying];
      std::optional<lowering::LaneHomes>& homes = homes_[varying.input];
      if (!homes)
        homes = lowering::LaneHomes{
            {{varying.input, 0}, {varying.input, 1}, {varying.input, 2}, {varying.input, 3}}};
      (*homes)[chain->lane] = {value};
      varying.replaced |= LaneBit(chain->lane);
      varying.AddOrigin("is rebuilt from " +
                        boundary_.producer.symbol(varyings[passed].output).name);
    }
  }

  Boundary& boundary_;
  UniformMover mover_;
  std::vector<Chain> chains_;
  std::vector<Value> head_, tail_;
  Builder head_builder_, tail_builder_;
  ValueMap<std::optional<lowering::LaneHomes>> homes_;
};

}  // namespace

bool RebuildAffineVaryings(Boundary& boundary, UniformMover::Reach reach) {
  return AllowsMotion(boundary) && Rebuilder(boundary, reach).Run();
}

}  // namespace glsl_link::linker::varyings
