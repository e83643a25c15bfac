// Scheduling comes before selection, while the only dependencies are those of SSA values and the
// order of effects.
#include <algorithm>

#include "codegen/rdna/machine/liveness.h"
#include "codegen/rdna/optimize/optimize.h"

namespace glsl_link::codegen::rdna {
namespace {

// Selection adds copies, and allocation leaves gaps.
constexpr uint32_t kVgprSlack = 4;
constexpr uint32_t kSgprSlack = 28;

// A straight run of the code, by index.
struct Run {
  uint32_t begin = 0;
  uint32_t end = 0;
};

std::vector<Run> FindRuns(const Code& code) {
  std::vector<Run> runs;
  uint32_t begin = 0;
  for (uint32_t index = 0; index <= code.size(); ++index) {
    if (index < code.size() && !code[index]->has(kControl)) continue;
    if (index > begin + 1) runs.push_back({begin, index});
    begin = index + 1;
  }
  return runs;
}

// Of the times from `begin` to `end`.
uint32_t Peak(const std::vector<uint32_t>& pressure, uint32_t begin, uint32_t end) {
  return *std::max_element(pressure.begin() + begin, pressure.begin() + end + 1);
}

// One run's instructions, which are taken one by one into a new order.
class Reordering {
 public:
  Reordering(Function& function, const std::vector<Interval>& intervals, Run run)
      : function_(function), intervals_(intervals), run_(run), taken_(run.end - run.begin) {}

  void Commit() { std::ranges::copy(order_, function_.code.begin() + run_.begin); }

 protected:
  static constexpr uint32_t kOutside = ~0U;

  uint32_t size() const { return run_.end - run_.begin; }
  Instruction& At(uint32_t node) const { return *function_.code[run_.begin + node]; }
  uint32_t SourceOf(Operand operand) const {
    if (!operand.is_temporary()) return kOutside;
    const uint32_t start = intervals_[operand.value].start;
    return start > run_.begin && start <= run_.end ? start - 1 - run_.begin : kOutside;
  }
  bool IsPending(uint32_t node) const { return node != kOutside && taken_[node] == 0; }
  void Take(uint32_t node) {
    taken_[node] = 1;
    order_.push_back(&At(node));
  }

  Function& function_;
  const std::vector<Interval>& intervals_;
  Run run_;
  std::vector<uint8_t> taken_;
  Code order_;
};

// Computes each value only when an effect needs it, deepest operand first, and at once whatever
// frees as many registers as it takes.
class DemandOrder : public Reordering {
 public:
  using Reordering::Reordering;

  // `readers` is by unit: empty before and after.
  void Find(std::vector<std::vector<uint32_t>>& readers) {
    readers_ = &readers;
    depth_.resize(size());
    for (uint32_t node = 0; node < size(); ++node) {
      for (const Operand operand : At(node).operands) {
        const uint32_t source = SourceOf(operand);
        if (source != kOutside) depth_[node] = std::max(depth_[node], depth_[source] + 1);
        if (!function_.IsVector(operand)) continue;
        ForEachUnit(operand, [&](uint32_t unit) {
          if (readers[unit].empty() || readers[unit].back() != node) readers[unit].push_back(node);
        });
      }
    }
    for (uint32_t node = 0; node < size(); ++node) {
      const Operand result = At(node).result;
      if (At(node).is_ordered() || (result && Outlives(result.value))) Demand(node);
    }
    for (uint32_t node = 0; node < size(); ++node) Demand(node);
  }

 private:
  bool Outlives(uint32_t unit) const { return intervals_[unit].end > run_.end; }

  uint32_t DeepestPendingSource(uint32_t node) const {
    uint32_t deepest = kOutside;
    for (const Operand operand : At(node).operands) {
      const uint32_t source = SourceOf(operand);
      if (IsPending(source) && (deepest == kOutside || depth_[source] > depth_[deepest])) {
        deepest = source;
      }
    }
    return deepest;
  }

  void Demand(uint32_t root) {
    for (std::vector<uint32_t> path = {root}; !path.empty();) {
      const uint32_t source = DeepestPendingSource(path.back());
      if (source != kOutside) {
        path.push_back(source);
        continue;
      }
      if (IsPending(path.back())) TakeWithFollowers(path.back());
      path.pop_back();
    }
  }

  void TakeWithFollowers(uint32_t first) {
    for (candidates_ = {first}; !candidates_.empty();) {
      const uint32_t node = candidates_.back();
      candidates_.pop_back();
      if (!IsPending(node) || (node != first && !IsFree(node))) continue;
      for (const Operand operand : At(node).operands) {
        if (IsPending(SourceOf(operand))) Take(SourceOf(operand));
        ForEachUnit(operand, [&](uint32_t unit) {
          std::vector<uint32_t>& readers = (*readers_)[unit];
          std::erase(readers, node);
          if (readers.size() == 1) candidates_.push_back(readers[0]);
        });
      }
      Take(node);
      ForEachUnit(At(node).result, [&](uint32_t unit) {
        candidates_.insert(candidates_.end(), (*readers_)[unit].begin(), (*readers_)[unit].end());
      });
    }
  }

  // Whether `node` can run now and leave no more vectors live. It may bring a scalar along.
  bool IsFree(uint32_t node) const {
    if (At(node).is_ordered()) return false;
    uint32_t freed = 0;
    for (const Operand operand : At(node).operands) {
      const uint32_t source = SourceOf(operand);
      if (IsPending(source) && !IsReadyScalar(source)) return false;
      ForEachUnit(operand, [&](uint32_t unit) {
        if ((*readers_)[unit].size() == 1 && !Outlives(unit)) ++freed;
      });
    }
    return freed >= At(node).result.size;
  }

  bool IsReadyScalar(uint32_t node) const {
    return At(node).opcode == Opcode::load && !function_.IsVector(At(node).result) &&
           DeepestPendingSource(node) == kOutside &&
           std::ranges::none_of(At(node).operands,
                                [&](Operand operand) { return function_.IsVector(operand); });
  }

  std::vector<std::vector<uint32_t>>* readers_ = nullptr;  // Those not yet taken.
  std::vector<uint32_t> depth_;
  std::vector<uint32_t> candidates_;
};

// Starts the loads of one bank early, each with the few instructions that make its address.
class LoadHoisting : public Reordering {
 public:
  using Reordering::Reordering;

  void Find(Bank bank, std::vector<uint32_t>& pressure, uint32_t budget) {
    bank_ = bank;
    std::vector<uint32_t> loads;
    for (uint32_t node = 0; node < size(); ++node) {
      if (IsLoad(node)) loads.push_back(node);
    }
    size_t next = 0;
    for (uint32_t cursor = 0; cursor < size(); ++cursor) {
      while (next < loads.size() && !IsPending(loads[next])) ++next;
      const size_t last = std::min(loads.size(), next + kBatch);
      for (size_t at = next; at < last && loads[at] < cursor + kReach; ++at) {
        if (IsPending(loads[at]) && !TryToStart(loads[at], cursor, pressure, budget)) break;
      }
      for (const uint32_t load : batch_) order_.push_back(&At(load));
      batch_.clear();
      if (IsPending(cursor)) Take(cursor);
    }
  }

 private:
  static constexpr uint32_t kReach = 96;
  static constexpr uint32_t kBatch = 8;
  static constexpr uint32_t kLongestSlice = 16;

  bool IsLoad(uint32_t node) const {
    const Instruction& instruction = At(node);
    const bool reads = instruction.opcode == Opcode::load ||
                       instruction.format() == Format::kMemory ||
                       instruction.format() == Format::kImage;
    return reads && !instruction.has(kEffect) && function_[instruction.result].bank == bank_;
  }

  // Returns whether later loads are worth trying.
  bool TryToStart(uint32_t load, uint32_t cursor, std::vector<uint32_t>& pressure,
                  uint32_t budget) {
    slice_.clear();
    if (!FindSlice(load)) return bank_ == Bank::kScalar;
    for (uint32_t node = cursor; At(load).is_ordered() && node < load; ++node) {
      if (IsPending(node) && At(node).is_ordered()) return false;
    }
    const uint32_t cost = CostOf(load);
    const uint32_t from = run_.begin + cursor;
    if (Peak(pressure, from, run_.begin + load) + cost > budget) return false;
    for (uint32_t time = from; time <= run_.begin + load; ++time) pressure[time] += cost;
    for (const uint32_t node : slice_) Take(node);
    taken_[load] = 1;
    batch_.push_back(load);
    return true;
  }

  bool FindSlice(uint32_t node, uint32_t depth = 0) {
    for (const Operand operand : At(node).operands) {
      const uint32_t source = SourceOf(operand);
      if (std::ranges::count(batch_, source) != 0) return false;
      if (!IsPending(source) || std::ranges::count(slice_, source) != 0) continue;
      const bool costs_vectors = bank_ == Bank::kScalar && function_.IsVector(operand);
      if (IsLoad(source) || At(source).is_ordered() || costs_vectors ||
          slice_.size() + depth >= kLongestSlice || !FindSlice(source, depth + 1)) {
        return false;
      }
      slice_.push_back(source);
    }
    return true;
  }

  // The registers that are live for longer: the result or the address, and what others also read.
  uint32_t CostOf(uint32_t load) const {
    uint32_t address = 0;
    uint32_t shared = 0;
    for (const uint32_t node : slice_) {
      const Operand result = At(node).result;
      if (function_[result].bank != bank_) continue;
      const uint32_t last_reader = intervals_[result.value].end - 1 - run_.begin;
      if (last_reader == load) {
        address += result.size;
      } else if (std::ranges::count(slice_, last_reader) == 0) {
        shared += result.size;
      }
    }
    return std::max<uint32_t>(At(load).result.size, address) + shared;
  }

  Bank bank_ = Bank::kVector;
  std::vector<uint32_t> slice_;  // In an order in which it can run.
  std::vector<uint32_t> batch_;  // Loads that follow all their slices, as one clause.
};

void LowerPressure(Function& function, const std::vector<Run>& runs, uint32_t free_vgprs) {
  const std::vector<Interval> intervals = FindIntervals(function);
  const std::vector<uint32_t> before = FindPressure(function, intervals, Bank::kVector);
  if (std::ranges::max(before) <= free_vgprs) return;
  const Code original = function.code;
  std::vector<std::vector<uint32_t>> readers(function.units.size());
  for (const Run run : runs) {
    if (Peak(before, run.begin, run.end) <= free_vgprs) continue;
    DemandOrder order(function, intervals, run);
    order.Find(readers);
    order.Commit();
  }
  const std::vector<uint32_t> after =
      FindPressure(function, FindIntervals(function), Bank::kVector);
  for (const Run run : runs) {
    if (Peak(after, run.begin, run.end) < Peak(before, run.begin, run.end)) continue;
    std::copy(original.begin() + run.begin, original.begin() + run.end,
              function.code.begin() + run.begin);
  }
}

void HoistLoads(Function& function, const std::vector<Run>& runs, Bank bank, uint32_t limit) {
  const std::vector<Interval> intervals = FindIntervals(function);
  std::vector<uint32_t> pressure = FindPressure(function, intervals, bank);
  uint32_t budget = limit - kSgprSlack;
  if (bank == Bank::kVector) {
    const uint32_t waves = WavesFor(std::ranges::max(pressure) + 1);
    budget = std::min(limit, VgprsFor(waves)) - kVgprSlack;
  }
  for (const Run run : runs) {
    LoadHoisting hoisting(function, intervals, run);
    hoisting.Find(bank, pressure, budget);
    hoisting.Commit();
  }
}

}  // namespace

void Schedule(Function& function, RegisterLimits limits) {
  const std::vector<Run> runs = FindRuns(function.code);
  LowerPressure(function, runs, std::min(limits.vgprs, VgprsFor(kMaxWaves)) - kVgprSlack);
  HoistLoads(function, runs, Bank::kVector, limits.vgprs);
  HoistLoads(function, runs, Bank::kScalar, limits.sgprs);
}

}  // namespace glsl_link::codegen::rdna
