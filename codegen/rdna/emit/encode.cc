// The bit fields are those of AMD's "RDNA 2" Instruction Set Architecture, chapter "Microcode
// Formats".
#include "codegen/rdna/emit/encode.h"

#include <algorithm>
#include <stdexcept>

namespace glsl_link::codegen::rdna {
namespace {

constexpr uint32_t kPrefetchedWords = 48;

uint32_t Source(Operand operand) {
  return operand.is_constant() ? ConstantCode(operand.value) : operand.value;
}
uint32_t Vgpr(Operand operand) { return operand ? operand.value - kFirstVgpr : 0; }
uint32_t SourceOr(Operand operand, uint32_t absent) { return operand ? Source(operand) : absent; }
uint32_t Bit(bool set, uint32_t position) { return set ? 1U << position : 0; }

uint32_t OpcodeNumber(const Instruction& instruction) {
  const uint32_t number = InfoOf(instruction.opcode).number;
  switch (instruction.opcode) {
    case Opcode::s_cmp_i32:
    case Opcode::s_cmp_u32: {
      constexpr uint8_t kByCondition[] = {0, 4, 0, 5, 2, 1, 3};
      return number + kByCondition[instruction.variant];
    }
    case Opcode::s_load_dword:
    case Opcode::s_buffer_load_dword:
      return number + std::countr_zero(instruction.result.size);
    case Opcode::ds_atomic:
      return kAtomics[instruction.variant].lds_number + (AtomicSize(instruction) - 1) * 0x40;
    case Opcode::memory_atomic:
      return kAtomics[instruction.variant].memory_number + (AtomicSize(instruction) - 1) * 0x20;
    case Opcode::image_atomic:
      return kAtomics[instruction.variant].image_number;
    default: {
      const bool varies =
          instruction.format() == Format::kVopc || instruction.format() == Format::kImage;
      return number + (varies ? instruction.variant : 0);
    }
  }
}

class Encoder {
 public:
  explicit Encoder(Function& function) : function_(function), labels_(function.label_count) {}

  Encoding Run() {
    std::vector<std::pair<Instruction*, uint32_t>> unfinished;
    for (Instruction* instruction : function_.code) {
      if (instruction->is_branch() || instruction->has(kDataOffset)) {
        unfinished.emplace_back(instruction, words_.size());
      }
      Write(*instruction);
    }
    const auto code_words = static_cast<uint32_t>(words_.size());
    words_.resize(code_words + kPrefetchedWords, kCodeEnd);
    for (const auto& [instruction, place] : unfinished) Finish(*instruction, place);
    words_.insert(words_.end(), function_.data.begin(), function_.data.end());
    return {std::move(words_), code_words};
  }

 private:
  void Finish(Instruction& instruction, uint32_t place) {
    if (instruction.has(kDataOffset)) {
      words_[place + 1] = instruction.operands.back().value = 4 * (words_.size() - place);
      return;
    }
    const uint32_t distance = labels_[instruction.immediate] - (place + 1);
    if (distance + 0x8000 > 0xffff) {  // The islands themselves have grown too long.
      throw Unsupported{"so many long branches at once", instruction.position};
    }
    words_[place] = (words_[place] & 0xffff0000) | (distance & 0xffff);
  }

  void Put(uint32_t word) { words_.push_back(word); }

  void Write(const Instruction& instruction) {
    const uint32_t number = OpcodeNumber(instruction);
    const std::span<const Operand> operands = instruction.operands;
    switch (instruction.format()) {
      case Format::kPseudo:
        labels_[instruction.immediate] = words_.size();
        return;
      case Format::kSmem:
        Put(0xf4000000 | number << 18 | instruction.result.value << 6 | operands[kBase].value / 2);
        return Put(SourceOr(operands[kOffset], kNull) << 25 | instruction.immediate);
      case Format::kInterpolation:  // A move reads P0, which is the provoking vertex.
        return Put(0xc8000000 | Vgpr(instruction.result) << 18 | number << 16 |
                   instruction.immediate << 8 | (operands.empty() ? 2 : Vgpr(operands[0])));
      case Format::kLds:
        Put(0xd8000000 | number << 18 | instruction.immediate);
        return Put(Vgpr(instruction.result) << 24 | Vgpr(operands[kExtra]) << 16 |
                   Vgpr(operands[kData]) << 8 | Vgpr(operands[kOffset]));
      case Format::kMemory:
        return instruction.space == Space::kBuffer ? WriteBuffer(instruction, number)
                                                   : WriteFlat(instruction, number);
      case Format::kImage:
        return WriteImage(instruction, number);
      case Format::kExport:
        return WriteExport(instruction);
      default:
        return WriteArithmetic(instruction, number);
    }
  }

  void WriteArithmetic(const Instruction& instruction, uint32_t number) {
    if (!instruction.is_vector_alu()) {
      Put(ScalarWord(instruction, number));
    } else if (instruction.has(kShort)) {
      WriteShortVector(instruction, number);
    } else {
      WriteLongVector(instruction, number);
    }
    const auto literal = std::ranges::find_if(instruction.operands, IsLiteral);
    if (literal == instruction.operands.end()) return;
    Put(literal->value);
    for (const Operand other : instruction.operands) {
      if (IsLiteral(other) && other != *literal) throw std::logic_error("two literals");
    }
  }

  static uint32_t ScalarWord(const Instruction& instruction, uint32_t number) {
    uint32_t sources = 0;
    for (size_t index = 0; index < instruction.operands.size(); ++index) {
      sources |= Source(instruction.operands[index]) << (8 * index);
    }
    const uint32_t result = instruction.result.value << 16;
    switch (instruction.format()) {
      case Format::kSop1:
        return 0xbe800000 | result | number << 8 | sources;
      case Format::kSop2:
        return 0x80000000 | number << 23 | result | sources;
      case Format::kSopc:
        return 0xbf000000 | number << 16 | sources;
      case Format::kSopk:
        return 0xb0000000 | number << 23 | result | sources << 16 | instruction.immediate;
      default:
        return 0xbf800000 | number << 16 | (instruction.immediate & 0xffff);
    }
  }

  void WriteShortVector(const Instruction& instruction, uint32_t number) {
    constexpr uint32_t kDppCode = 0xfa;
    // All rows and banks; inactive lanes are read; lanes outside the row give zero.
    constexpr uint32_t kDppControls = 0xff0c0000;
    const std::span<const Operand> operands = instruction.operands;
    const uint32_t first = instruction.has(kDpp) ? kDppCode : Source(operands[0]);
    const uint32_t result = (instruction.result.value & 0xff) << 17;
    if (instruction.format() == Format::kVop1) {
      Put(0x7e000000 | result | number << 9 | first);
    } else if (instruction.format() == Format::kVopc) {
      Put(0x7c000000 | number << 17 | Vgpr(operands[1]) << 9 | first);
    } else {
      const Operand second = operands[instruction.opcode == Opcode::v_fmamk_f32 ? 2 : 1];
      Put(number << 25 | result | Vgpr(second) << 9 | first);
    }
    if (instruction.has(kDpp)) Put(kDppControls | instruction.immediate << 8 | Vgpr(operands[0]));
  }

  void WriteLongVector(const Instruction& instruction, uint32_t number) {
    if (instruction.format() == Format::kVop1) number += 0x180;
    if (instruction.format() == Format::kVop2) number += 0x100;
    uint32_t low = 0xd4000000 | number << 16 | Bit(instruction.has(kClamp), 15) |
                   (instruction.result.value & 0xff);
    uint32_t high = 0;
    for (uint32_t index = 0; index < instruction.operands.size(); ++index) {
      const Operand operand = instruction.operands[index];
      low |= Bit(operand.absolute, 8 + index);
      high |= Source(operand) << (9 * index) | Bit(operand.negate, 29 + index);
    }
    Put(low);
    Put(high);
  }

  void WriteBuffer(const Instruction& instruction, uint32_t number) {
    const std::span<const Operand> operands = instruction.operands;
    const uint32_t low = 0xe0000000 | number << 18;
    if (operands.empty()) {
      Put(low);
      return Put(0);
    }
    const bool has_offset = static_cast<bool>(operands[kOffset]);
    Put(low | Bit(instruction.has(kCoherent), 15) | Bit(IsGloballyCoherent(instruction), 14) |
        Bit(has_offset, instruction.has(kIndexed) ? 13 : 12) | instruction.immediate);
    Put(Source(operands[kExtra] ? operands[kExtra] : Immediate(0)) << 24 |
        operands[kBase].value / 4 << 16 |
        Vgpr(instruction.result ? instruction.result : operands[kData]) << 8 |
        Vgpr(operands[kOffset]));
  }

  void WriteFlat(const Instruction& instruction, uint32_t number) {
    constexpr uint32_t kNoAddressAtAll = 0x7f;
    const Operand base = instruction.operands[kBase];
    const Operand vector = base.is_vgpr() ? base : instruction.operands[kOffset];
    const uint32_t scalar = base && !base.is_vgpr() ? base.value : vector ? kNull : kNoAddressAtAll;
    Put(0xdc000000 | number << 18 | Bit(IsGloballyCoherent(instruction), 16) |
        Bit(true, instruction.space == Space::kGlobal ? 15 : 14) |
        Bit(instruction.has(kCoherent), 12) | instruction.immediate);
    Put(Vgpr(instruction.result) << 24 | scalar << 16 | Vgpr(instruction.operands[kData]) << 8 |
        Vgpr(vector));
  }

  void WriteImage(const Instruction& instruction, uint32_t number) {
    const std::span<const Operand> operands = instruction.operands;
    const std::span<const Operand> others = operands.subspan(kFirstAddress + 1);
    const uint32_t extra_words = HasScatteredAddress(instruction) ? (others.size() + 3) / 4 : 0;
    Put(0xf0000000 | number << 18 | Bit(instruction.has(kSparse), 16) |
        Bit(IsGloballyCoherent(instruction), 13) | Bit(!operands[kSampler], 12) |
        instruction.channels << 8 | Bit(instruction.has(kCoherent), 7) |
        static_cast<uint32_t>(instruction.dimension) << 3 | extra_words << 1);
    Put(operands[kSampler].value / 4 << 21 | operands[kBase].value / 4 << 16 |
        Vgpr(instruction.result ? instruction.result : operands[kData]) << 8 |
        Vgpr(operands[kFirstAddress]));
    for (size_t index = 0; extra_words != 0 && index < others.size(); ++index) {
      if (index % 4 == 0) Put(0);
      words_.back() |= Vgpr(others[index]) << (8 * (index % 4));
    }
  }

  void WriteExport(const Instruction& instruction) {
    uint32_t low = 0xf8000000 | instruction.variant << 11 | instruction.immediate << 4;
    uint32_t high = 0;
    for (uint32_t index = 0; index < 4; ++index) {
      low |= Bit(static_cast<bool>(instruction.operands[index]), index);
      high |= Vgpr(instruction.operands[index]) << (8 * index);
    }
    Put(low);
    Put(high);
  }

  Function& function_;
  std::vector<uint32_t> words_;
  std::vector<uint32_t> labels_;  // The word that each stands before.
};

}  // namespace

bool HasScatteredAddress(const Instruction& image) {
  const std::span<const Operand> address = image.operands.subspan(kFirstAddress);
  for (uint32_t index = 1; index < address.size(); ++index) {
    if (address[index].value != address[0].value + index) return true;
  }
  return false;
}

bool IsGloballyCoherent(const Instruction& instruction) {
  // On an atomic operation the bit asks for the old value.
  return instruction.has(kCoherent) || (instruction.has(kEffect) && instruction.result);
}

uint32_t AtomicSize(const Instruction& atomic) {
  const bool is_pair = static_cast<Atomic>(atomic.variant) == Atomic::kCompareSwap &&
                       atomic.opcode != Opcode::ds_atomic;
  return atomic.operands[kData].size / (is_pair ? 2 : 1);
}

Encoding Encode(Function& function) { return Encoder(function).Run(); }

}  // namespace glsl_link::codegen::rdna
