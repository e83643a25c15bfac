// A branch reaches 32,767 words. The code is cut into stretches of so few instructions that a
// branch surely reaches the next but one. Further ones hop there by way of islands, which stand
// before the stretches and which the code that falls through skips.
#include <algorithm>
#include <cstdlib>
#include <map>
#include <vector>

#include "codegen/rdna/finish/finish.h"

namespace glsl_link::codegen::rdna {
namespace {

constexpr size_t kStretchLength = 1500;  // No instruction has more than five words.
constexpr int kReach = 2;                // In stretches.

class IslandBuilder {
 public:
  explicit IslandBuilder(Function& function)
      : function_(function), stretch_of_label_(function.label_count) {}

  void Run() {
    Cut();
    for (int index = 0; index < std::ssize(stretches_); ++index) {
      for (Instruction* instruction : stretches_[index].code) {
        if (instruction->is_branch()) Route(instruction, index);
      }
    }
    Emitter emit{function_};
    for (const Stretch& stretch : stretches_) {
      if (!stretch.hops.empty()) EmitIsland(stretch, emit);
      emit.code.insert(emit.code.end(), stretch.code.begin(), stretch.code.end());
    }
    function_.code = std::move(emit.code);
  }

 private:
  struct Hop {
    uint32_t label = 0;
    Instruction* branch = nullptr;
  };
  struct Stretch {
    std::map<uint32_t, Hop> hops;  // By the label that they lead to in the end.
    Code code;
  };

  // Never inside a clause, nor between s_getpc_b64 and the distance that is added to it.
  void Cut() {
    uint32_t bound_to_last = 0;
    for (Instruction* instruction : function_.code) {
      if (bound_to_last > 0) {
        --bound_to_last;
      } else if (stretches_.back().code.size() >= kStretchLength) {
        stretches_.emplace_back();
      }
      stretches_.back().code.push_back(instruction);
      if (instruction->opcode == Opcode::s_clause) bound_to_last = instruction->immediate + 1;
      if (instruction->opcode == Opcode::s_getpc_b64) bound_to_last = 1;
      if (instruction->opcode == Opcode::label)
        stretch_of_label_[instruction->immediate] = static_cast<int>(stretches_.size()) - 1;
    }
  }

  void Route(Instruction* branch, int from) {
    const uint32_t target = branch->immediate;
    while (std::abs(stretch_of_label_[target] - from) > kReach) {
      from += std::clamp(stretch_of_label_[target] - from, -kReach, kReach);
      const auto [entry, is_new] = stretches_[from].hops.try_emplace(target);
      Hop& hop = entry->second;
      if (is_new) hop = {function_.label_count++, function_.New(Opcode::s_branch, {}, {}, target)};
      branch->immediate = hop.label;
      if (!is_new) return;
      branch = hop.branch;
    }
  }

  void EmitIsland(const Stretch& stretch, Emitter& emit) const {
    const uint32_t shore = function_.label_count++;
    emit(Opcode::s_branch, {}, {}, shore);
    for (const auto& [target, hop] : stretch.hops) {
      emit(Opcode::label, {}, {}, hop.label);
      emit.code.push_back(hop.branch);
    }
    emit(Opcode::label, {}, {}, shore);
  }

  Function& function_;
  std::vector<int> stretch_of_label_;
  std::vector<Stretch> stretches_{1};
};

}  // namespace

void AddIslands(Function& function) {
  if (function.code.size() > kReach * kStretchLength) IslandBuilder(function).Run();
}

}  // namespace glsl_link::codegen::rdna
