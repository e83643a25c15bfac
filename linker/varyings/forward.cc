#include "linker/varyings/forward.h"

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "linker/varyings/written_lanes.h"
#include "lowering/entry_code.h"
#include "lowering/localize.h"
#include "lowering/move_lanes.h"

namespace glsl_link::linker::varyings {

using namespace ir;

namespace {

class Forwarder {
 public:
  Forwarder(Boundary& boundary, UniformMover::Reach reach)
      : boundary_(boundary),
        producer_(boundary.producer),
        consumer_(boundary.consumer),
        written_(FindWrittenLanes(producer_)),
        mover_(producer_, consumer_, reach),
        uniformity_(producer_),
        builder_(consumer_, head_) {}

  bool Run() {
    bool has_changed = false;
    for (Varying& varying : boundary_.varyings) {
      if (!IsPlain(boundary_, varying)) continue;
      lowering::LaneHomes homes;
      varying.is_uniform = true;
      for (uint32_t lane = 0; lane < homes.size(); ++lane) {
        if (HasLane(varying.read, lane)) homes[lane] = HomeOf(varying, lane);
      }
      if ((varying.replaced | varying.merged) == 0) continue;
      homes_[varying.input] = homes;
      has_changed = true;
    }
    if (!has_changed) return false;
    lowering::MoveLanes(consumer_, homes_);
    lowering::PrependToEntry(consumer_, head_);
    return true;
  }

 private:
  Lane HomeOf(Varying& varying, uint32_t lane) {
    const std::vector<LaneWrite>& writes = written_[varying.output][lane];
    const std::optional<Lane> source = OnlySource(writes);
    if (source && !source->value) {
      const Type type = consumer_.InnermostOf(varying.input);
      Note(varying, varying.replaced, lane, "is never written, and reads as zero");
      return {consumer_.Zero(consumer_.types.Lane(type))};
    }
    if (source && mover_.CanMove(*source)) {
      const bool is_constant = Is(producer_[source->value].op, kConstant);
      Note(varying, varying.replaced, lane, is_constant ? "is a constant" : "comes from uniforms");
      return {mover_.Move(*source, builder_)};
    }
    // Such a stage stores to each output once for each vertex, so equal writes make equal lanes.
    if (lowering::OwnsOutputs(producer_.stage)) {
      const auto [first, is_new] =
          firsts_.try_emplace({ClassOf(boundary_, varying), writes}, &varying, lane);
      if (const auto [other, other_lane] = first->second; !is_new) {
        Note(varying, varying.merged, lane, "repeats " + producer_.symbol(other->output).name);
        producer_[other->output].flags &= producer_[varying.output].flags;  // The higher precision.
        return {other->input, other_lane};
      }
    }
    varying.is_uniform &= source && uniformity_.IsUniform(source->value);
    return {varying.input, lane};
  }

  static void Note(Varying& varying, LaneMask& lanes, uint32_t lane, const std::string& origin) {
    lanes |= LaneBit(lane);
    varying.AddOrigin(origin);
  }

  Boundary& boundary_;
  Module& producer_;
  Module& consumer_;
  const ValueMap<LaneWrites> written_;
  UniformMover mover_;
  Uniformity uniformity_;
  std::vector<Value> head_;
  Builder builder_;
  ValueMap<std::optional<lowering::LaneHomes>> homes_;
  std::map<std::pair<VaryingClass, std::vector<LaneWrite>>, std::pair<const Varying*, uint32_t>>
      firsts_;
};

}  // namespace

bool ForwardKnownOutputs(Boundary& boundary, UniformMover::Reach reach) {
  return !boundary.varyings.empty() && Forwarder(boundary, reach).Run();
}

}  // namespace glsl_link::linker::varyings
