// Two temporaries may share a name if neither is live where the other is written. A vector's lane
// follows its own path through the constructs. A scalar follows the wave's, which runs through both
// sides of a divergent `if` and past a divergent edge.
#include <algorithm>
#include <numeric>

#include "codegen/rdna/select/select.h"

namespace glsl_link::codegen::rdna {
namespace {

using LiveSet = std::vector<uint32_t>;  // Sorted temporaries.

// Conflicts grow as the square of this, and so many values spill anyway.
constexpr size_t kMostResults = 512;

class Coalescer {
 public:
  explicit Coalescer(Function& function)
      : function_(function),
        candidate_(function.units.size()),
        merged_(function.units.size()),
        whole_wave_(function.units.size()),
        conflicts_(function.units.size()),
        leader_(function.units.size()),
        at_target_(function.constructs.size()),
        at_else_(function.constructs.size()) {
    std::iota(leader_.begin(), leader_.end(), 0);
  }

  void Run() {
    for (const Construct& construct : function_.constructs) {
      for (const Operand result : construct.results) {
        merged_[result.value] = function_.IsMerged(construct, result) ? 1 : 0;
        whole_wave_[result.value] = construct.kind == Opcode::begin_whole_wave ? 1 : 0;
      }
    }
    ForEachPair([&](Operand result, Operand value) {
      candidate_[result.value] = candidate_[value.value] = 1;
    });
    // The first sweep finds what is live into each loop, and so all through it.
    SweepBackwards();
    recording_ = true;
    SweepBackwards();
    ForEachPair([&](Operand result, Operand value) { Unite(result.value, value.value); });

    Renaming renaming(function_);
    ForEachPair([&](Operand result, Operand value) {
      for (const Operand name : {result, value}) {
        renaming.Add(name, {Leader(name.value), name.kind, name.size});
      }
    });
    renaming.Apply();
  }

 private:
  // Inner constructs come first: their copies run most often.
  template <typename Visit>
  void ForEachPair(const Visit& visit) const {
    for (size_t id = function_.constructs.size(); id-- > 0;) {
      const Construct& construct = function_.constructs[id];
      if (construct.results.size() > kMostResults) continue;
      for (size_t edge = construct.edges.size(); edge-- > 0;) {
        for (size_t index = 0; index < construct.results.size(); ++index) {
          const Operand result = construct.results[index];
          const Operand value = construct.edges[edge]->operands[index];
          if (CanShare(result, value)) visit(result, value);
        }
      }
    }
  }

  bool CanShare(Operand result, Operand value) const {
    if (!value.is_temporary() || merged_[result.value] != 0 || merged_[value.value] != 0 ||
        whole_wave_[value.value] != 0) {
      return false;
    }
    const Unit& unit = function_[value];
    return unit.size == result.size && unit.bank == function_[result].bank &&
           (unit.definition == nullptr || unit.definition->tied_operand() == nullptr);
  }

  void SweepBackwards() {
    live_.clear();
    for (size_t index = function_.code.size(); index-- > 0;) {
      const Instruction& instruction = *function_.code[index];
      if (instruction.format() == Format::kPseudo && instruction.has(kControl)) Cross(instruction);
      Write({instruction.result});
      for (const Operand operand : instruction.operands) {
        if (operand.is_temporary() && candidate_[function_[operand].first] != 0) {
          Insert(function_[operand].first);
        }
      }
    }
    std::vector<Operand> inputs;
    for (const Input& input : function_.inputs) inputs.push_back(input.temporary);
    Write(inputs);
  }

  void Cross(const Instruction& marker) {
    const uint32_t id = marker.immediate;
    switch (marker.opcode) {
      case Opcode::end_loop:
        loops_.push_back(id);
        return;
      case Opcode::begin_loop:
        loops_.pop_back();
        [[fallthrough]];
      case Opcode::end:
        Write(function_.constructs[id].results);
        at_target_[id] = live_;
        return;
      case Opcode::begin_else:
        at_else_[id] = live_;
        return;
      case Opcode::begin_if:
        for (const uint32_t name : at_else_[id]) Insert(name);
        return;
      case Opcode::edge:
        return CrossEdge(marker);
      default:
        return;
    }
  }

  void CrossEdge(const Instruction& edge) {
    const Construct& target = function_.constructs[edge.immediate];
    const bool wave_goes_on =
        edge.has(kDivergent) || (target.kind == Opcode::begin_if && target.divergent);
    std::erase_if(live_, [&](uint32_t name) {
      return !wave_goes_on || function_.units[name].bank == Bank::kVector;
    });
    for (const uint32_t name : at_target_[edge.immediate]) Insert(name);
    if (target.kind != Opcode::begin_loop) return;
    for (const uint32_t loop : loops_) {
      for (const uint32_t name : at_target_[loop]) Insert(name);
    }
  }

  void Insert(uint32_t name) {
    const auto place = std::ranges::lower_bound(live_, name);
    if (place == live_.end() || *place != name) live_.insert(place, name);
  }

  // The results are written at once, so they also conflict with each other.
  void Write(List<Operand> results) {
    const auto counts = [&](Operand result) {
      return result.is_temporary() && candidate_[result.value] != 0;
    };
    for (const Operand result : results) {
      if (counts(result)) Insert(result.value);
    }
    for (const Operand result : results) {
      if (!counts(result)) continue;
      std::erase(live_, result.value);
      for (size_t index = 0; recording_ && index < live_.size(); ++index) {
        conflicts_[result.value].push_back(live_[index]);
        conflicts_[live_[index]].push_back(result.value);
      }
    }
  }

  uint32_t Leader(uint32_t name) {
    while (leader_[name] != name) name = leader_[name] = leader_[leader_[name]];
    return name;
  }

  void Unite(uint32_t a, uint32_t b) {
    a = Leader(a);
    b = Leader(b);
    if (conflicts_[a].size() < conflicts_[b].size()) std::swap(a, b);
    const auto is_a = [&](uint32_t name) { return Leader(name) == a; };
    if (a == b || std::ranges::any_of(conflicts_[b], is_a)) return;
    leader_[b] = a;
    conflicts_[a].insert(conflicts_[a].end(), conflicts_[b].begin(), conflicts_[b].end());
    conflicts_[b] = {};
  }

  Function& function_;
  std::vector<uint8_t> candidate_;
  std::vector<uint8_t> merged_;  // These live all through their construct.
  // These are written in every lane, so a shared name would lose what other paths gave theirs.
  std::vector<uint8_t> whole_wave_;
  std::vector<std::vector<uint32_t>> conflicts_;
  std::vector<uint32_t> leader_;
  std::vector<LiveSet> at_target_;  // By construct: where its edges lead, without its results.
  std::vector<LiveSet> at_else_;
  std::vector<uint32_t> loops_;
  LiveSet live_;
  bool recording_ = false;
};

}  // namespace

void Coalesce(Function& function) {
  const auto has_results = [](const Construct& construct) { return !construct.results.empty(); };
  if (std::ranges::any_of(function.constructs, has_results)) Coalescer(function).Run();
}

}  // namespace glsl_link::codegen::rdna
