#include "linker/varyings/hoist_affine.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>
#include <utility>
#include <vector>

#include "ir/opt/dead_code.h"
#include "ir/walk.h"
#include "linker/varyings/affine.h"
#include "linker/varyings/written_lanes.h"
#include "lowering/entry_code.h"

namespace glsl_link::linker::varyings {

using namespace ir;

namespace {

class Hoister {
 public:
  Hoister(Boundary& boundary, UniformMover::Reach reach)
      : boundary_(boundary),
        fragment_(boundary.consumer),
        written_(FindWrittenLanes(boundary.producer)),
        liveness_(FindLiveLanes(fragment_)),
        mover_(fragment_, boundary.producer, reach),
        tail_builder_(boundary.producer, tail_) {
    for (size_t index = 0; index < boundary.varyings.size(); ++index) {
      if (AllowsMotion(boundary, boundary.varyings[index]))
        numbers_[boundary.varyings[index].input] = index;
    }
  }

  bool Run() {
    ForEachInstruction(fragment_, [&](Value value) { Classify(value); });
    // Lanes that some combination joins stand or fall together.
    std::vector<size_t> groups(inputs_.size());
    std::iota(groups.begin(), groups.end(), 0);
    for (const Lane& lane : wanted_) {
      const std::set<size_t>& inputs = affine_.at(lane).inputs;
      for (const size_t input : inputs)
        std::ranges::replace(groups, size_t{groups[input]}, size_t{groups[*inputs.begin()]});
    }
    std::vector<std::ptrdiff_t> combinations(inputs_.size());
    const auto group_of = [&](Lane lane) { return groups[*affine_.at(lane).inputs.begin()]; };
    for (const Lane& lane : wanted_) ++combinations[group_of(lane)];
    for (const Lane& lane : wanted_) {
      if (affine_.at(lane).step &&
          combinations[group_of(lane)] < std::ranges::count(groups, group_of(lane)))
        Hoist(lane);
    }
    if (tail_.empty()) return false;
    lowering::AppendToEntry(boundary_.producer, tail_);
    ReadHoistedLanes();
    return true;
  }

 private:
  struct Input {
    size_t varying;
    uint32_t lane;
    Lane source;  // In the earlier stage.
  };
  struct Affine {
    VaryingClass kind;
    std::set<size_t> inputs;
    std::optional<AffineStep> step;  // None for an input itself.
    Value repeated;                  // In the earlier stage.
  };

  // Notes which lanes of `value` are affine, and which affine lanes the others want.
  void Classify(Value value) {
    const Instruction& instruction = fragment_[value];
    if (instruction.args.empty() ||
        (instruction.type && MovedFrom(fragment_, {value, 0}).value != value))
      return;
    const bool is_lanewise = Is(instruction.op, kLanewise);
    for (uint32_t lane = 0; lane < fragment_.types.LaneCount(instruction.type); ++lane) {
      if (instruction.type && (!HasLane(liveness_.LanesOf(value), lane) ||
                               NoteInput({value, lane}) || NoteStep({value, lane})))
        continue;
      for (const Value arg : instruction.args) {
        const uint32_t count = fragment_.types.LaneCount(fragment_.TypeOf(arg));
        for (uint32_t index = 0; index < count; ++index) {
          const Lane operand = SourceOf(fragment_, {arg, index});
          if ((!is_lanewise || count == 1 || index == lane) && affine_.contains(operand))
            wanted_.insert(operand);
        }
      }
    }
  }

  bool NoteInput(Lane lane) {
    const Instruction& load = fragment_[lane.value];
    const std::optional<size_t> number =
        load.op == Op::Load ? numbers_[load.args[0]] : std::nullopt;
    if (!number) return false;
    const Varying& varying = boundary_.varyings[*number];
    const Lane source = OnlySource(written_[varying.output][lane.index]).value_or(Lane{});
    if (!source.value) return false;
    // Loads in different regions read one lane.
    const auto same = std::ranges::find_if(inputs_, [&](const Input& input) {
      return input.varying == *number && input.lane == lane.index;
    });
    affine_[lane] = {ClassOf(boundary_, varying), {static_cast<size_t>(same - inputs_.begin())}};
    if (same == inputs_.end()) inputs_.push_back({*number, lane.index, source});
    return true;
  }

  bool NoteStep(Lane lane) {
    Affine sum{.step = FindAffineStep(fragment_, lane, mover_)};
    if (!sum.step || sum.step->varying.empty()) return false;
    for (const size_t operand : sum.step->varying) {
      const auto part = affine_.find(sum.step->operands[operand]);
      if (part == affine_.end() || (!sum.inputs.empty() && part->second.kind != sum.kind))
        return false;
      sum.kind = part->second.kind;
      sum.inputs.insert(part->second.inputs.begin(), part->second.inputs.end());
    }
    affine_[lane] = std::move(sum);
    return true;
  }

  Value Repeat(Lane lane) {
    Affine& affine = affine_.at(lane);
    if (affine.repeated) return affine.repeated;
    if (!affine.step) {
      const Lane source = inputs_[*affine.inputs.begin()].source;
      return affine.repeated = tail_builder_.Swizzle(source.value, {source.index});
    }
    std::vector<Value> operands;
    for (const size_t operand : affine.step->varying)
      operands.push_back(Repeat(affine.step->operands[operand]));
    return affine.repeated = RepeatStep(*affine.step, operands, mover_, tail_builder_);
  }

  void Hoist(Lane lane) {
    std::vector<Varying>& varyings = boundary_.varyings;
    const std::set<size_t>& inputs = affine_.at(lane).inputs;
    const std::string name = fmt::format("hoisted{}", hoisted_count_++);
    varyings.push_back(AddVarying(boundary_, varyings[inputs_[*inputs.begin()].varying], name,
                                  Repeat(lane), tail_builder_));
    hoisted_[lane.value].emplace_back(lane.index, varyings.back().input);
    for (const size_t input : inputs) {
      Varying& varying = varyings[inputs_[input].varying];
      varying.replaced |= LaneBit(inputs_[input].lane);
      varying.AddOrigin("is combined before interpolation");
    }
  }

  void ReadHoistedLanes() {
    RewriteInstructions(fragment_, [&](Value value, Builder& builder) {
      if (hoisted_[value].empty()) return true;
      const Instruction& original = fragment_[value];
      Value patched = builder.Emit(original.op, original.type, original.args);
      for (const auto& [lane, input] : hoisted_[value]) {
        const Value read = builder.Load(input);
        patched =
            fragment_[original.type].is_vector() ? builder.Insert(read, patched, {lane}) : read;
      }
      fragment_.Replace(value, patched);
      return false;
    });
  }

  Boundary& boundary_;
  Module& fragment_;
  const ValueMap<LaneWrites> written_;
  const Liveness liveness_;
  UniformMover mover_;
  std::vector<Value> tail_;
  Builder tail_builder_;
  ValueMap<std::optional<size_t>> numbers_;  // Of each input's varying.
  size_t hoisted_count_ = 0;
  std::vector<Input> inputs_;
  std::map<Lane, Affine> affine_;
  std::set<Lane> wanted_;  // By code that is not affine.
  ValueMap<std::vector<std::pair<uint32_t, Value>>> hoisted_;
};

}  // namespace

bool HoistAffineCode(Boundary& boundary, UniformMover::Reach reach) {
  return AllowsMotion(boundary) && Hoister(boundary, reach).Run();
}

}  // namespace glsl_link::linker::varyings
