// Nothing that a copy becomes changes SCC, since a copy may stand between a test and its use.
#include <algorithm>
#include <utility>

#include "codegen/rdna/allocate/allocate.h"

namespace glsl_link::codegen::rdna {
namespace {

class CopyLowering {
 public:
  CopyLowering(Shader& shader, const Allocation& allocation)
      : shader_(shader), allocation_(allocation), emit_{shader.function} {}

  void Run() {
    if (shader_.function.scratch_bytes != 0) SetUpScratch();
    for (Instruction* instruction : shader_.function.code) {
      emit_.position = instruction->position;
      Lower(*instruction);
    }
    shader_.function.code = std::move(emit_.code);
  }

 private:
  struct Move {
    Operand to;
    Operand from;
  };

  static constexpr Operand kSpareLow = Fixed(kSpareSgprs);
  static constexpr Operand kSpareHigh = Fixed(kSpareSgprs + 1);
  static constexpr uint32_t kFlatScratchLow = 0xf814;  // hwreg(HW_REG_FLAT_SCR_LO)
  static constexpr uint32_t kLargestScratchOffset = 0x7ff;

  void SetUpScratch() {
    emit_(Opcode::s_load_dword, Fixed(kSpareSgprs, 2), {Fixed(shader_.internal_table_sgpr, 2), {}},
          kScratchAddress);
    emit_(Opcode::s_add_u32, kSpareLow, {kSpareLow, Fixed(shader_.scratch_offset_sgpr)});
    emit_(Opcode::s_addc_u32, kSpareHigh, {kSpareHigh, Immediate(0)});
    emit_(Opcode::s_setreg_b32, {}, {kSpareLow}, kFlatScratchLow);
    emit_(Opcode::s_setreg_b32, {}, {kSpareHigh}, kFlatScratchLow + 1);
  }

  void Lower(Instruction& instruction) {
    const Operand result = instruction.result;
    switch (instruction.opcode) {
      case Opcode::copy:
      case Opcode::collect:
        return Copy(result, instruction.operands);
      case Opcode::data_address:
        emit_(Opcode::s_getpc_b64, result);
        emit_(Opcode::s_add_u32, result.Part(0), {result.Part(0), Immediate(1 << 16)})->flags =
            kDataOffset;
        emit_(Opcode::s_addc_u32, result.Part(1), {result.Part(1), Immediate(0)});
        return;
      case Opcode::reserve:
      case Opcode::begin_loop:
      case Opcode::end_loop:
        return;
      default:
        emit_.code.push_back(&instruction);
    }
  }

  void Copy(Operand result, std::span<const Operand> sources) {
    if (result.value >= kFirstScratchSlot) return AccessScratch(result, {}, sources[0]);
    if (sources[0].is_register() && sources[0].value >= kFirstScratchSlot) {
      return AccessScratch(sources[0], result, {});
    }
    moves_.clear();
    uint32_t dword = 0;
    for (const Operand source : sources) {
      for (uint32_t index = 0; index < source.size; ++index, ++dword) {
        if (result.Part(dword) == source.Part(index)) continue;
        moves_.push_back({result.Part(dword), source.Part(index)});
      }
    }
    while (!moves_.empty()) {
      const auto ready = std::ranges::find_if(moves_, [&](const Move& move) {
        return std::ranges::count(moves_, move.to, &Move::from) == 0;
      });
      if (ready == moves_.end()) {
        BreakCycle();
      } else {
        EmitMove(ready->to, ready->from);
        moves_.erase(ready);
      }
    }
  }

  void BreakCycle() {
    const Move move = moves_.front();
    const Operand elsewhere = move.to.is_vgpr() ? move.from : kSpareLow;
    if (move.to.is_vgpr()) {
      emit_(Opcode::v_swap_b32, move.to, {move.from});
      moves_.erase(moves_.begin());
    } else {
      EmitMove(kSpareLow, move.to);
    }
    for (Move& other : moves_) {
      if (other.from == move.to) other.from = elsewhere;
    }
    std::erase_if(moves_, [](const Move& other) { return other.to == other.from; });
  }

  void EmitMove(Operand to, Operand from) {
    if (to.value >= kFirstLaneSlot) {
      emit_(Opcode::v_writelane_b32, LaneRegister(to), {from, Lane(to)});
    } else if (from.is_register() && from.value >= kFirstLaneSlot) {
      emit_(Opcode::v_readlane_b32, to, {LaneRegister(from), Lane(from)});
    } else if (to.is_vgpr()) {
      emit_(Opcode::v_mov_b32, to, {from});
    } else if (from.is_vgpr()) {
      emit_(Opcode::v_readfirstlane_b32, to, {from});
    } else if (!JoinWithLastMove(to, from)) {
      emit_(Opcode::s_mov_b32, to, {from});
    }
  }

  bool JoinWithLastMove(Operand to, Operand from) {
    if (emit_.code.empty() || to.value % 2 == 0) return false;
    Instruction& last = *emit_.code.back();
    if (last.opcode != Opcode::s_mov_b32 || last.result.value + 1 != to.value) return false;
    Operand& low = last.operands[0];
    const bool is_pair = low.is_constant() ? from == low && (from.is(0) || from.is(~0U))
                                           : low.value % 2 == 0 && from == low.Part(1);
    if (!is_pair) return false;
    last.opcode = Opcode::s_mov_b64;
    last.result.size = low.size = 2;
    return true;
  }

  Operand LaneRegister(Operand slot) const {
    return Fixed(kFirstVgpr + allocation_.first_lane_vgpr +
                 (slot.value - kFirstLaneSlot) / kWaveSize);
  }
  static Operand Lane(Operand slot) { return Immediate((slot.value - kFirstLaneSlot) % kWaveSize); }

  // Loads `result` or stores `data`.
  void AccessScratch(Operand slot, Operand result, Operand data) {
    for (uint32_t done = 0; done < slot.size; done += 4) {
      const uint32_t count = std::min(4U, slot.size - done);
      uint32_t offset =
          allocation_.first_scratch_slot + 4 * (slot.value + done - kFirstScratchSlot);
      Operand base;
      if (offset > kLargestScratchOffset) {
        base = emit_(Opcode::s_mov_b32, kSpareHigh, {Immediate(std::exchange(offset, 0))})->result;
      }
      const auto part = [&](Operand whole) { return whole ? whole.Part(done, count) : whole; };
      emit_(RowAfter(result ? Opcode::load_dword : Opcode::store_dword, count - 1), part(result),
            {base, {}, part(data), {}}, offset)
          ->space = Space::kScratch;
    }
  }

  Shader& shader_;
  const Allocation& allocation_;
  Emitter emit_;
  std::vector<Move> moves_;
};

}  // namespace

void LowerCopies(Shader& shader, const Allocation& allocation) {
  CopyLowering(shader, allocation).Run();
}

}  // namespace glsl_link::codegen::rdna
