#include "codegen/rdna/allocate/spill.h"

#include <algorithm>

namespace glsl_link::codegen::rdna {
namespace {

class Spiller {
 public:
  Spiller(Function& function, const std::vector<Interval>& intervals)
      : function_(function), intervals_(intervals), emit_{function}, plans_(intervals.size()) {}

  uint32_t Run(const std::vector<Eviction>& evictions) {
    Survey();
    for (const Eviction eviction : evictions) PlanEviction(eviction);
    SaveInputs(Bank::kScalar);
    for (Instruction* instruction : function_.code) {
      ++time_;
      Rewrite(*instruction);
      if (instruction == function_.prologue_end) SaveInputs(Bank::kVector);
    }
    function_.code = std::move(emit_.code);
    return spilled_;
  }

 private:
  // A reload serves later reads only this close to the last, in the same lanes.
  static constexpr uint32_t kReloadLifetime = 4;

  struct Plan {
    uint32_t writes = 0;
    Operand home;            // A slot or a constant; nothing if the temporary stays.
    bool is_saved = false;   // Whether its home is still to be written.
    uint32_t last_time = 0;  // Of a read from its own registers.
  };
  struct Reload {
    Operand of;
    Operand copy;
    uint32_t last_read = 0;
  };

  void Survey() {
    std::vector<size_t> open;
    for (const Input& input : function_.inputs) ++plans_[input.temporary.value].writes;
    for (uint32_t index = 0; index < function_.code.size(); ++index) {
      const Instruction& instruction = *function_.code[index];
      if (instruction.result.is_temporary()) ++plans_[instruction.result.value].writes;
      if (instruction.opcode == Opcode::begin_loop) {
        open.push_back(loops_.size());
        loops_.push_back({index + 1});
      } else if (instruction.opcode == Opcode::end_loop) {
        loops_[open.back()].end = index + 1;
        open.pop_back();
      }
    }
  }

  void PlanEviction(Eviction eviction) {
    Plan& plan = plans_[eviction.temporary];
    const Unit unit = function_.units[eviction.temporary];
    const uint32_t start = intervals_[eviction.temporary].start;
    // A read earlier in a loop would keep the registers until the loop ends.
    const auto entered = std::ranges::find_if(loops_, [&](const Interval& loop) {
      return loop.start > start && loop.start <= eviction.time && eviction.time <= loop.end;
    });
    plan.last_time = plan.writes > 1 ? 0 : entered == loops_.end() ? eviction.time : entered->start;
    if (plan.writes == 1 && start != 0) plan.home = LastingSource(*function_.code[start - 1]);
    if (plan.home) return;
    plan.is_saved = true;
    plan.home = function_.NewTemporary(
        unit.size, unit.bank == Bank::kScalar ? Bank::kLaneSlot : Bank::kScratchSlot);
    spilled_ += unit.size;
  }

  // What a copy reads, if that will hold the same value for good.
  Operand LastingSource(const Instruction& definition) const {
    if (definition.opcode != Opcode::copy) return {};
    const Operand source = definition.operands[0];
    const bool is_slot = source.is_temporary() && function_[source].bank >= Bank::kLaneSlot;
    const bool lasts =
        source.is_constant() || (is_slot && plans_[function_[source].first].writes == 1);
    return lasts ? source : Operand{};
  }

  const Plan* PlanOf(Operand operand) const {
    if (!operand.is_temporary()) return nullptr;
    const Plan& plan = plans_[function_[operand].first];
    return plan.home ? &plan : nullptr;
  }

  void Rewrite(Instruction& instruction) {
    emit_.position = instruction.position;
    const Operand result = instruction.result;
    const Plan* plan = PlanOf(result);
    if (plan != nullptr && instruction.opcode == Opcode::reserve) {
      emit_(Opcode::reserve, plan->home);
      return;
    }
    std::erase_if(reloads_,
                  [&](const Reload& reload) { return reload.last_read + kReloadLifetime < time_; });
    for (Operand& operand : instruction.operands) {
      const Plan* source = PlanOf(operand);
      if (source != nullptr && time_ > source->last_time) operand.value = Read(operand, *source);
    }
    if (plan != nullptr && plan->writes > 1) {
      instruction.result = function_.NewTemporary(result.size, function_[result].bank);
      reloads_.clear();
    }
    emit_.code.push_back(&instruction);
    Save(result, instruction.result);
    if (instruction.has(kControl) || instruction.writes_exec()) reloads_.clear();
  }

  uint32_t Read(Operand operand, const Plan& plan) {
    auto reload = std::ranges::find(reloads_, operand.Plain(), &Reload::of);
    if (reload == reloads_.end()) {
      const Unit unit = function_[operand];
      const Operand copy = function_.NewTemporary(operand.size, unit.bank);
      emit_(Opcode::copy, copy, {plan.home.Part(operand.value - unit.first, operand.size)});
      reload = reloads_.insert(reloads_.end(), {operand.Plain(), copy});
    }
    // What has been reloaded before, and evicted again, is not shared again.
    reload->last_read = plan.is_saved ? time_ : time_ - kReloadLifetime;
    return reload->copy.value;
  }

  void SaveInputs(Bank bank) {
    for (const Input& input : function_.inputs) {
      if (function_[input.temporary].bank == bank) Save(input.temporary, input.temporary);
    }
  }

  void Save(Operand temporary, Operand value) {
    const Plan* plan = PlanOf(temporary);
    if (plan != nullptr && plan->is_saved) emit_(Opcode::copy, plan->home, {value});
  }

  Function& function_;
  const std::vector<Interval>& intervals_;
  Emitter emit_;
  std::vector<Plan> plans_;      // By temporary.
  std::vector<Interval> loops_;  // Outer ones first.
  std::vector<Reload> reloads_;
  uint32_t time_ = 0;
  uint32_t spilled_ = 0;
};

}  // namespace

uint32_t Spill(Function& function, const std::vector<Eviction>& evictions,
               const std::vector<Interval>& intervals) {
  return Spiller(function, intervals).Run(evictions);
}

}  // namespace glsl_link::codegen::rdna
