// SCC is never allocated: whatever reads it comes straight after the test that sets it.
#include "codegen/rdna/select/select.h"

#include <algorithm>

#include "codegen/rdna/machine/hardware.h"

namespace glsl_link::codegen::rdna {
namespace {

// The largest constant offset that each kind of memory instruction encodes, as a mask.
uint32_t OffsetMask(Space space, bool scalar) {
  if (scalar) return 0xfffff;
  return space == Space::kLds ? 0xffff : space == Space::kBuffer ? 0xfff : 0x7ff;
}

class Selector {
 public:
  explicit Selector(Function& function) : function_(function), emit_{function} {}

  void Run() {
    emit_.code.reserve(function_.code.size() + function_.code.size() / 4);
    for (Instruction* instruction : function_.code) {
      emit_.position = instruction->position;
      if (instruction->has(kControl)) recent_copies_.clear();
      if (SelectOne(*instruction)) emit_.code.push_back(instruction);
    }
    function_.code = std::move(emit_.code);
  }

 private:
  struct RecentCopy {
    Operand source;
    Operand vector;
    size_t last_use = 0;
  };

  // Returns whether `instruction` stays, after what this has emitted.
  bool SelectOne(Instruction& instruction) {
    const std::span<Operand> operands = instruction.operands;
    switch (instruction.opcode) {
      case Opcode::begin_if:
        if (function_.constructs[instruction.immediate].divergent) return true;
        SetScc(operands[0]);
        instruction.operands = {};
        return true;
      case Opcode::begin_first_lanes:
      case Opcode::s_ff1_i32_b64:
        operands[0] = ToScalar(operands[0]);
        return true;
      case Opcode::set_primitive:
      case Opcode::lanes_of:
        return BecomeCopy(instruction, ToScalar(operands[0]));
      case Opcode::ballot:
        emit_(Opcode::s_and_b64, instruction.result, {operands[0], kExecMask});
        return false;
      case Opcode::allocate_exports:
        emit_(Opcode::s_or_b32, Fixed(kM0), {ToScalar(operands[0]), ToScalar(operands[1])});
        emit_(Opcode::s_sendmsg, {}, {}, kAllocateMessage);
        return false;
      case Opcode::interpolate: {
        const Operand half = function_.NewTemporary(1, Bank::kVector);
        emit_(Opcode::v_interp_p1_f32, half, {ToVector(operands[0])}, instruction.immediate);
        instruction.opcode = Opcode::v_interp_p2_f32;
        operands[0] = ToVector(operands[1]);
        operands[1] = half;
        return true;
      }
      case Opcode::v_readfirstlane_b32:
      case Opcode::v_readlane_b32:
        if (!function_.IsVector(operands[0])) return BecomeCopy(instruction, operands[0]);
        if (operands.size() > 1) operands[1] = ToScalar(operands[1]);
        return true;
      case Opcode::load:
      case Opcode::store:
      case Opcode::atomic:
        SelectMemory(instruction);
        return true;
      default:
        return SelectByFormat(instruction);
    }
  }

  bool SelectByFormat(Instruction& instruction) {
    if (instruction.is_vector_alu()) return SelectArithmetic(instruction);
    if (instruction.format() == Format::kImage || instruction.format() == Format::kMemory) {
      PlaceMemoryOperands(instruction);
    } else if (instruction.format() == Format::kExport || instruction.format() == Format::kLds) {
      for (Operand& operand : instruction.operands) operand = ToVector(operand);
    }
    return true;
  }

  static bool BecomeCopy(Instruction& instruction, Operand source) {
    instruction.opcode = Opcode::copy;
    instruction.operands = instruction.operands.first(1);
    instruction.operands[0] = source;
    return true;
  }

  Operand CopyTo(Bank bank, Operand source) {
    Operand copy = function_.NewTemporary(source.size, bank);
    emit_(Opcode::copy, copy, {source.Plain()});
    return copy;
  }

  Operand ToScalar(Operand uniform) {
    return function_.IsVector(uniform) ? CopyTo(Bank::kScalar, uniform) : uniform;
  }

  RecentCopy* FindRecentCopy(Operand source) {
    std::erase_if(recent_copies_, [&](const RecentCopy& copy) {
      return copy.last_use + kCopyLifetime < emit_.code.size();
    });
    const auto found = std::ranges::find(recent_copies_, source.Plain(), &RecentCopy::source);
    return found == recent_copies_.end() ? nullptr : &*found;
  }

  Operand ToVector(Operand operand) {
    if (!operand || function_.IsVector(operand)) return operand;
    RecentCopy* copy = FindRecentCopy(operand);
    if (copy == nullptr) {
      recent_copies_.push_back({operand.Plain(), CopyTo(Bank::kVector, operand)});
      copy = &recent_copies_.back();
    }
    copy->last_use = emit_.code.size();
    operand.kind = Operand::Kind::kTemporary;
    operand.value = copy->vector.value;
    return operand;
  }

  // A tuple in VGPRs is gathered there, not in SGPRs first. With `fresh`, nothing else reads it.
  Operand ToVectorTuple(Operand operand, bool fresh) {
    const Instruction* source = function_.DefinitionOf(operand);
    if (source != nullptr && source->opcode == Opcode::collect && source->result == operand &&
        (fresh || !function_.IsVector(operand))) {
      const Operand tuple = function_.NewTemporary(operand.size, Bank::kVector);
      return emit_(Opcode::collect, tuple, source->operands)->result;
    }
    return fresh ? CopyTo(Bank::kVector, operand) : ToVector(operand);
  }

  bool IsScalarCompare(const Instruction& instruction) const {
    return (instruction.opcode == Opcode::v_cmp_i32 || instruction.opcode == Opcode::v_cmp_u32) &&
           !function_.IsVector(instruction.operands[0]) &&
           !function_.IsVector(instruction.operands[1]);
  }

  void CompareScalars(const Instruction& compare) {
    const Instruction* field = function_.DefinitionOf(compare.operands[0]);
    if (compare.variant == kNotEqual && compare.operands[1].is(0) && field != nullptr &&
        field->opcode == Opcode::s_bfe_u32 && field->operands[1].value >> 16 == 1) {
      emit_(Opcode::s_bitcmp1_b32, {},
            {field->operands[0], Immediate(field->operands[1].value & 31)});
    } else {
      emit_(ScalarTwin(compare), {}, compare.operands)->variant = compare.variant;
    }
  }

  // From a mask that is the same in all running lanes.
  void SetScc(Operand mask) {
    const Instruction* source = function_.DefinitionOf(mask);
    if (source != nullptr && IsScalarCompare(*source)) return CompareScalars(*source);
    emit_(Opcode::s_and_b64, Fixed(kNull, 2), {mask, kExecMask});
  }

  bool SelectArithmetic(Instruction& instruction) {
    if (IsScalarCompare(instruction)) {
      CompareScalars(instruction);
      emit_(Opcode::s_cselect_b64, instruction.result, {MaskConstant(true), MaskConstant(false)});
      // The comparison stays the mask's definition, for SetScc to repeat.
      function_.units[instruction.result.value].definition = &instruction;
      return false;
    }
    if (instruction.format() == Format::kVopc || function_.IsVector(instruction.result)) {
      PlaceVectorOperands(instruction);
    } else {
      MoveToScalarUnit(instruction);
    }
    return true;
  }

  void MoveToScalarUnit(Instruction& instruction) {
    const std::span<Operand> operands = instruction.operands;
    instruction.opcode = ScalarTwin(instruction);
    switch (instruction.opcode) {
      case Opcode::s_cselect_b32:
        if (IsLiteral(operands[0]) && IsLiteral(operands[1])) {
          operands[0] = CopyTo(Bank::kScalar, operands[0]);
        }
        SetScc(operands[2]);
        [[fallthrough]];
      case Opcode::s_lshl_b32:
      case Opcode::s_lshr_b32:
      case Opcode::s_ashr_i32:
        std::swap(operands[0], operands[1]);
        break;
      case Opcode::s_bfe_u32:
      case Opcode::s_bfe_i32:
        operands[1].value = (operands[1].value & 31) | (operands[2].value & 31) << 16;
        break;
      default:
        break;
    }
    if (operands.size() > 2) instruction.operands = operands.first(2);
  }

  // A vector instruction reads at most two scalars, of which one may be a literal.
  void PlaceVectorOperands(Instruction& instruction) {
    Operand scalars[2];
    size_t count = 0;
    for (size_t index = instruction.operands.size(); index-- > 0;) {  // A mask comes last.
      Operand& operand = instruction.operands[index];
      if (function_.IsVector(operand)) continue;
      if (operand.is_constant() && instruction.has(kNoConstants)) {
        operand = CopyTo(Bank::kScalar, operand);
      }
      const bool is_inline = operand.is_constant() && !IsLiteral(operand);
      if (!instruction.has(kDpp)) {
        if (is_inline || std::ranges::count(scalars, operand.Plain()) != 0) continue;
        if (count < 2 && !(IsLiteral(operand) && IsLiteral(scalars[0])) &&
            !(count == 1 && FindRecentCopy(operand) != nullptr)) {
          scalars[count++] = operand.Plain();
          continue;
        }
      }
      operand = ToVector(operand);
    }
  }

  void SelectMemory(Instruction& instruction) {
    const bool is_load = instruction.opcode == Opcode::load;
    const bool scalar = is_load && !function_.IsVector(instruction.result);
    if (!scalar && instruction.space == Space::kTable) instruction.space = Space::kGlobal;
    FitOffset(instruction, OffsetMask(instruction.space, scalar));
    const std::span<Operand> operands = instruction.operands;
    if (scalar) {
      instruction.opcode =
          instruction.space == Space::kTable ? Opcode::s_load_dword : Opcode::s_buffer_load_dword;
      for (Operand& operand : operands) operand = ToScalar(operand);
      return;
    }
    const bool in_lds = instruction.space == Space::kLds;
    if (instruction.opcode == Opcode::atomic) {
      instruction.opcode = in_lds ? Opcode::ds_atomic : Opcode::memory_atomic;
      if (in_lds && !instruction.result) {
        instruction.result = function_.NewTemporary(operands[kData].size, Bank::kVector);
      }
    } else {
      const Opcode narrowest = in_lds    ? is_load ? Opcode::ds_read_u8 : Opcode::ds_write_b8
                               : is_load ? Opcode::load_ubyte
                                         : Opcode::store_byte;
      const uint32_t dwords = is_load ? instruction.result.size : operands[kData].size;
      instruction.opcode =
          RowAfter(narrowest, instruction.variant != 0 ? instruction.variant - 1 : dwords + 1);
    }
    const bool needs_offset =
        in_lds || (instruction.space == Space::kGlobal && !function_.IsVector(operands[kBase]));
    if (needs_offset && !operands[kOffset]) operands[kOffset] = Immediate(0);
    PlaceMemoryOperands(instruction);
  }

  void FitOffset(Instruction& instruction, uint32_t mask) {
    const Operand excess = Immediate(instruction.immediate & ~mask);
    if (excess.is(0)) return;
    instruction.immediate &= mask;
    Operand& offset = instruction.operands[kOffset];
    if (!offset) {
      offset = CopyTo(Bank::kScalar, excess);
      return;
    }
    const Bank bank = function_[offset].bank;
    offset = emit_(bank == Bank::kVector ? Opcode::v_add_nc_u32 : Opcode::s_add_u32,
                   function_.NewTemporary(1, bank), {excess, offset})
                 ->result;
  }

  void PlaceMemoryOperands(Instruction& instruction) {
    const bool is_image = instruction.format() == Format::kImage;
    for (size_t index = 0; index < instruction.operands.size(); ++index) {
      Operand& operand = instruction.operands[index];
      const bool is_descriptor =
          is_image ? index < kData
                   : instruction.space == Space::kBuffer && (index == kBase || index == kExtra);
      if (is_descriptor) {
        operand = ToScalar(operand);
      } else if (index != kBase && operand) {
        operand = ToVectorTuple(operand, &operand == instruction.tied_operand());
      }
    }
  }

  static constexpr uint32_t kAllocateMessage = 9;
  static constexpr size_t kCopyLifetime = 12;  // In instructions since its last use.

  Function& function_;
  Emitter emit_;
  std::vector<RecentCopy> recent_copies_;
};

}  // namespace

void Select(Function& function) { Selector(function).Run(); }

}  // namespace glsl_link::codegen::rdna
