// Linear scan: a temporary keeps one place for its whole interval. Where there is none, the scan
// notes which temporaries to evict and goes on; they are spilled, and it starts again. So the scan
// that counts is always a plain one. Spill slots are allocated by the same scan, as two more banks.
#include "codegen/rdna/allocate/allocate.h"

#include <algorithm>
#include <tuple>

#include "codegen/rdna/allocate/spill.h"
#include "codegen/rdna/machine/liveness.h"

namespace glsl_link::codegen::rdna {
namespace {

constexpr uint32_t kNoPlace = ~0U;
constexpr uint32_t kBankBases[] = {0, kFirstVgpr, kFirstLaneSlot, kFirstScratchSlot};

class Scan {
 public:
  // `places` is by unit, and counts from the start of the bank.
  Scan(const Function& function, const std::vector<Interval>& intervals, Bank bank, uint32_t limit,
       std::vector<uint32_t>& places)
      : function_(function),
        intervals_(intervals),
        bank_(bank),
        limit_(limit),
        places_(places),
        cells_(std::max<uint32_t>(limit, kVcc + 2)),
        tuples_(function.units.size()) {
    places_.resize(function.units.size());
    for (size_t unit = 0; unit < places_.size(); ++unit) {
      if (function.units[unit].bank == bank) places_[unit] = kNoPlace;
    }
  }

  void Reserve(uint32_t first, uint32_t count) {
    for (uint32_t place = first; place < first + count; ++place)
      cells_[place] = {kNoPlace, kNoPlace};
    if (count != 0) used_ = first + count;
  }

  void Run() {
    for (const Instruction* instruction : function_.code) NoteTuple(*instruction);
    for (const Input& input : function_.inputs) {
      if (InBank(input.temporary)) {
        Occupy(input.temporary, input.first_register - kBankBases[static_cast<size_t>(bank_)]);
      }
    }
    for (const Instruction* instruction : function_.code) {
      ++time_;
      const Operand result = instruction->result;
      if (InBank(result) && places_[result.value] == kNoPlace) Occupy(result, Choose(*instruction));
    }
  }

  uint32_t used() const { return used_; }
  const std::vector<Eviction>& evictions() const { return evictions_; }

 private:
  struct Cell {
    uint32_t busy_until = 0;
    uint32_t unit = 0;
  };
  // The instruction that wants a temporary beside its other operands.
  struct Tuple {
    std::span<const Operand> members;
    uint32_t index = 0;
  };

  bool InBank(Operand operand) const {
    return operand.is_temporary() && function_[operand].bank == bank_;
  }
  uint32_t PlaceOf(Operand operand) const {
    return InBank(operand) ? places_[operand.value] : kNoPlace;
  }

  void NoteTuple(const Instruction& instruction) {
    std::span<const Operand> members = instruction.operands;
    if (instruction.format() == Format::kImage) {
      members = members.subspan(kFirstAddress);
    } else if (instruction.opcode != Opcode::collect) {
      return;
    }
    for (uint32_t index = 0; members.size() > 1 && index < members.size(); ++index) {
      if (!InBank(members[index]) || !tuples_[members[index].value].members.empty()) continue;
      tuples_[members[index].value] = {members, index};
      const Instruction* source = function_.DefinitionOf(members[index]);
      if (source != nullptr && source->opcode == Opcode::v_interp_p2_f32) {
        tuples_[source->operands[1].value] = {members, index};
      }
    }
  }

  void Occupy(Operand temporary, uint32_t first) {
    for (uint32_t index = 0; index < temporary.size; ++index) {
      const uint32_t unit = temporary.value + index;
      places_[unit] = first + index;
      cells_[first + index] = {intervals_[unit].end, unit};
    }
    if (first != kVcc || bank_ != Bank::kScalar) used_ = std::max(used_, first + temporary.size);
  }

  uint32_t AlignmentOf(uint32_t size) const {
    return bank_ == Bank::kScalar ? std::min(std::bit_ceil(size), 4U) : 1;
  }

  bool IsFree(uint32_t first, uint32_t size) const {
    for (uint32_t place = first; place < first + size; ++place) {
      if (cells_[place].busy_until > free_from_) return false;
    }
    return true;
  }

  // A wish never costs a further register.
  bool Grants(uint32_t first, uint32_t size) const {
    const uint32_t ceiling = std::min(limit_, std::max(used_, kFreeRegisters));
    return first < ceiling && first + size <= ceiling && first % AlignmentOf(size) == 0 &&
           IsFree(first, size);
  }

  uint32_t Choose(const Instruction& instruction) {
    const Operand result = instruction.result;
    // A wave64 comparison runs as two halves, and the first must not overwrite the second's source.
    free_from_ = instruction.format() == Format::kVopc ? time_ - 1 : time_;
    if (const Operand* tied = instruction.tied_operand()) return PlaceOf(*tied);
    if (WantsVcc(instruction) && IsFree(kVcc, 2)) return kVcc;
    for (const uint32_t wish : {OperandPlace(instruction), TuplePlace(result)}) {
      if (Grants(wish, result.size)) return wish;
    }
    const uint32_t step = AlignmentOf(result.size);
    for (uint32_t first = 0; first + result.size <= limit_; first += step) {
      if (IsFree(first, result.size)) return first;
    }
    return Evict(instruction);
  }

  // The short encodings of comparisons and selections name only VCC.
  bool WantsVcc(const Instruction& instruction) const {
    const bool is_mask = function_[instruction.result].is_mask;
    return is_mask && intervals_[instruction.result.value].end < time_ + kVccLifetime &&
           instruction.opcode != Opcode::s_and_saveexec_b64;
  }

  // The place that makes a copy vanish, or lets a multiply-add take its short encoding.
  uint32_t OperandPlace(const Instruction& instruction) const {
    switch (instruction.opcode) {
      case Opcode::copy:
        return PlaceOf(instruction.operands[0]);
      case Opcode::v_fma_f32:
        return PlaceOf(instruction.operands[2]);
      case Opcode::collect:
        return FirstPlace(instruction.operands);
      default:
        return kNoPlace;
    }
  }

  uint32_t FirstPlace(std::span<const Operand> members) const {
    for (uint32_t index = 0; index < members.size(); ++index) {
      const uint32_t place = PlaceOf(members[index]);
      if (place != kNoPlace && place >= index) return place - index;
    }
    return kNoPlace;
  }

  uint32_t TuplePlace(Operand result) const {
    const Tuple& tuple = tuples_[result.value];
    if (tuple.members.empty() || result.size != 1) return kNoPlace;
    const uint32_t known = FirstPlace(tuple.members);
    if (known != kNoPlace) return known + tuple.index;
    for (uint32_t first = 0; first < std::max(used_, kFreeRegisters); ++first) {
      if (Grants(first, tuple.members.size())) return first + tuple.index;
    }
    return kNoPlace;
  }

  // Frees the registers whose values are next needed furthest away.
  uint32_t Evict(const Instruction& instruction) {
    if (accesses_.empty()) FindAccesses();
    const uint32_t size = instruction.result.size;
    uint32_t best = kNoPlace;
    uint32_t best_time = 0;
    for (uint32_t first = 0; first + size <= limit_; first += AlignmentOf(size)) {
      uint32_t needed = kNoPlace;
      for (uint32_t place = first; place < first + size; ++place) {
        needed = std::min(needed, NextNeed(cells_[place]));
      }
      if (needed > best_time) std::tie(best, best_time) = std::pair(first, needed);
    }
    if (best == kNoPlace) throw Unsupported{"a register limit this low", instruction.position};
    for (uint32_t place = best; place < best + size; ++place) {
      if (cells_[place].busy_until <= free_from_) continue;
      const uint32_t victim = function_.units[cells_[place].unit].first;
      evictions_.push_back({victim, time_});
      for (uint32_t unit = victim; unit < victim + function_.units[victim].size; ++unit) {
        if (cells_[places_[unit]].unit == unit) cells_[places_[unit]] = {};
      }
    }
    return best;
  }

  // 0 if evicting it would not free the cell.
  uint32_t NextNeed(Cell cell) const {
    if (cell.busy_until <= free_from_) return kNoPlace;
    if (cell.unit == kNoPlace) return 0;
    const std::vector<uint32_t>& times = accesses_[function_.units[cell.unit].first];
    const auto next = std::ranges::upper_bound(times, free_from_);
    if (next == times.end()) return cell.busy_until;
    return *next == time_ ? 0 : *next;
  }

  void FindAccesses() {
    accesses_.resize(function_.units.size());
    for (uint32_t index = 0; index < function_.code.size(); ++index) {
      for (const Operand operand : function_.code[index]->operands) {
        if (InBank(operand)) accesses_[function_[operand].first].push_back(index + 1);
      }
    }
  }

  static constexpr uint32_t kFreeRegisters = 16;  // So few cost no wave.
  static constexpr uint32_t kVccLifetime = 24;

  const Function& function_;
  const std::vector<Interval>& intervals_;
  Bank bank_;
  uint32_t limit_;
  std::vector<uint32_t>& places_;
  std::vector<Cell> cells_;
  std::vector<Tuple> tuples_;
  std::vector<std::vector<uint32_t>> accesses_;  // By temporary: the times that read it.
  std::vector<Eviction> evictions_;
  uint32_t time_ = 0;
  uint32_t free_from_ = 0;
  uint32_t used_ = 0;
};

class Allocator {
 public:
  explicit Allocator(Shader& shader)
      : shader_(shader), function_(shader.function), intervals_(FindIntervals(function_)) {}

  Allocation Run(RegisterLimits limits) {
    Allocation allocation;
    allocation.sgprs = AllocateBank(Bank::kScalar, limits.sgprs, 0, allocation.spilled_sgprs);
    const uint32_t lanes = AllocateSlots(Bank::kLaneSlot, allocation.spilled_sgprs);
    allocation.first_lane_vgpr = shader_.input_vgprs;
    allocation.vgprs = AllocateBank(Bank::kVector, limits.vgprs,
                                    (lanes + kWaveSize - 1) / kWaveSize, allocation.spilled_vgprs);
    allocation.vgprs = std::max(allocation.vgprs, shader_.input_vgprs);
    allocation.sgprs = std::max(allocation.sgprs, shader_.input_sgprs);
    allocation.first_scratch_slot = function_.scratch_bytes;
    function_.scratch_bytes += 4 * AllocateSlots(Bank::kScratchSlot, allocation.spilled_vgprs);
    for (Instruction* instruction : function_.code) {
      Assign(instruction->result);
      for (Operand& operand : instruction->operands) Assign(operand);
    }
    return allocation;
  }

 private:
  static constexpr uint32_t kMaxRounds = 200;

  uint32_t AllocateBank(Bank bank, uint32_t limit, uint32_t lane_vgprs, uint32_t& spilled) {
    for (uint32_t round = 0; round < kMaxRounds && shader_.input_vgprs + lane_vgprs < 128;
         ++round) {
      Scan scan(function_, intervals_, bank, limit, places_);
      scan.Reserve(shader_.input_vgprs, lane_vgprs);
      scan.Run();
      if (scan.evictions().empty()) return scan.used();
      spilled += Spill(function_, scan.evictions(), intervals_);
      intervals_ = FindIntervals(function_);
    }
    throw Unsupported{"so many live values under this register limit"};
  }

  uint32_t AllocateSlots(Bank bank, uint32_t spilled) {
    if (spilled == 0) return 0;
    Scan scan(function_, intervals_, bank, spilled, places_);
    scan.Run();
    return scan.used();
  }

  void Assign(Operand& operand) const {
    if (!operand.is_temporary()) return;
    operand.value =
        kBankBases[static_cast<size_t>(function_[operand].bank)] + places_[operand.value];
    operand.kind = Operand::Kind::kRegister;
  }

  Shader& shader_;
  Function& function_;
  std::vector<Interval> intervals_;
  std::vector<uint32_t> places_;
};

}  // namespace

Allocation AllocateRegisters(Shader& shader, RegisterLimits limits) {
  return Allocator(shader).Run(limits);
}

}  // namespace glsl_link::codegen::rdna
