#include <algorithm>

#include "codegen/rdna/finish/finish.h"

namespace glsl_link::codegen::rdna {
namespace {

// Rebuilds the code from its end, so that each rule looks only at what has been settled.
class BranchTidier {
 public:
  explicit BranchTidier(Function& function) : function_(function), uses_(function.label_count) {}

  void Run() {
    for (const Instruction* instruction : function_.code) {
      if (instruction->is_branch()) ++uses_[instruction->immediate];
    }
    for (size_t index = function_.code.size(); index-- > 0;) {
      Instruction& instruction = *function_.code[index];
      const bool unreachable = index > 0 && function_.code[index - 1]->opcode == Opcode::s_branch;
      if (instruction.is_branch() && (unreachable || !TidyBranch(instruction))) {
        --uses_[instruction.immediate];
      } else if (!IsUnusedLabel(instruction) && !IsDeadExecWrite(instruction)) {
        UseVccDirectly(instruction);
        reversed_.push_back(&instruction);
      }
    }
    function_.code.assign(reversed_.rbegin(), reversed_.rend());
    std::erase_if(function_.code, [&](const Instruction* kept) { return IsUnusedLabel(*kept); });
  }

 private:
  // A branch costs more than this many vector instructions that do nothing.
  static constexpr size_t kShortestSkip = 8;

  // What follows the instruction at hand, at this distance.
  Instruction& Next(size_t distance) const { return *reversed_[reversed_.size() - 1 - distance]; }

  bool IsUnusedLabel(const Instruction& instruction) const {
    return instruction.opcode == Opcode::label && uses_[instruction.immediate] == 0;
  }

  bool LabelStandsAt(size_t distance, uint32_t label) const {
    for (; distance < reversed_.size() && Next(distance).opcode == Opcode::label; ++distance) {
      if (Next(distance).immediate == label) return true;
    }
    return false;
  }

  // Returns whether the branch stays.
  bool TidyBranch(Instruction& branch) {
    while (IsUnusedLabel(Next(0))) reversed_.pop_back();
    if (LabelStandsAt(0, branch.immediate)) return false;
    if (branch.opcode == Opcode::s_cbranch_execz) return IsWorthSkipping(branch.immediate);
    if (branch.opcode == Opcode::s_cbranch_scc0 && Next(0).opcode == Opcode::s_branch &&
        LabelStandsAt(1, branch.immediate)) {
      Next(0).opcode = Opcode::s_cbranch_scc1;
      return false;
    }
    return true;
  }

  bool IsWorthSkipping(uint32_t label) const {
    for (size_t distance = 0; distance < kShortestSkip; ++distance) {
      if (LabelStandsAt(distance, label)) return false;
      const Instruction& skipped = Next(distance);
      const bool obeys_exec = (skipped.is_vector_alu() && !skipped.has(kCrossLane)) ||
                              skipped.format() == Format::kInterpolation;
      if (!obeys_exec && skipped.opcode != Opcode::s_cbranch_execnz && !IsUnusedLabel(skipped)) {
        return true;
      }
    }
    return true;
  }

  bool IsDeadExecWrite(const Instruction& write) const {
    if (write.opcode != Opcode::s_mov_b64 || write.result != kExecMask) return false;
    for (size_t distance = 0; distance < std::min(reversed_.size(), 2 * kShortestSkip);
         ++distance) {
      const Instruction& next = Next(distance);
      if (next.opcode == Opcode::s_endpgm) return true;
      const bool ignores_exec = next.opcode == Opcode::label || next.format() == Format::kSmem ||
                                next.opcode == Opcode::s_sendmsg ||
                                (next.is_scalar_alu() && !next.has(kControl));
      if (!ignores_exec || std::ranges::count(next.operands, kExecMask) != 0) return false;
      if (next.result == kExecMask) return true;
    }
    return false;
  }

  // A comparison clears the bits of the lanes that do not run, so its result needs no masking.
  void UseVccDirectly(const Instruction& compare) {
    if (compare.format() != Format::kVopc || compare.result.value != kVcc) return;
    if (Next(0).result != Fixed(kNull, 2) || Next(0).operands[0] != compare.result) return;
    Instruction& branch = Next(1);
    if (!branch.is_branch() || !branch.has(kReadsScc)) return;
    branch.opcode =
        branch.opcode == Opcode::s_cbranch_scc0 ? Opcode::s_cbranch_vccz : Opcode::s_cbranch_vccnz;
    reversed_.pop_back();
  }

  Function& function_;
  std::vector<uint32_t> uses_;  // By label.
  Code reversed_;
};

}  // namespace

void TidyBranches(Function& function) {
  // The first round frees the labels that hide the second's patterns.
  BranchTidier(function).Run();
  BranchTidier(function).Run();
}

}  // namespace glsl_link::codegen::rdna
