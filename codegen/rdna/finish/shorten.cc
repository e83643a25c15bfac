// A vector instruction takes 32 bits instead of 64 if it has no modifiers, its second operand is a
// VGPR, and any mask is VCC.
#include <algorithm>

#include "codegen/rdna/finish/finish.h"

namespace glsl_link::codegen::rdna {
namespace {

// Exchanges the first two operands, if an opcode does the same with them that way round.
bool Commute(Instruction& instruction) {
  if (instruction.format() == Format::kVopc) {
    instruction.variant = Mirrored(instruction.variant);
  } else if (instruction.opcode == Opcode::v_sub_f32) {
    instruction.opcode = Opcode::v_subrev_f32;
  } else if (instruction.opcode == Opcode::v_sub_nc_u32) {
    instruction.opcode = Opcode::v_subrev_nc_u32;
  } else if (!instruction.has(kCommutes)) {
    return false;
  }
  std::swap(instruction.operands[0], instruction.operands[1]);
  return true;
}

// An instruction has room for one literal, which two operands may share.
bool NegatesForFree(const Instruction& instruction, Operand constant) {
  if (IsLiteral(constant)) return std::ranges::count(instruction.operands, constant) == 1;
  return constant.is_constant() && !IsLiteral(Immediate(constant.value ^ kSignBit));
}

void AbsorbNegations(Instruction& instruction) {
  const Opcode opcode = instruction.opcode;
  if (opcode != Opcode::v_add_f32 && opcode != Opcode::v_mul_f32 && opcode != Opcode::v_fma_f32) {
    return;
  }
  Operand& a = instruction.operands[0];
  Operand& b = instruction.operands[1];
  if (a.negate && !b.negate) std::swap(a, b);
  if (!b.negate) return;
  if (opcode == Opcode::v_add_f32) {
    instruction.opcode = Opcode::v_sub_f32;
  } else if (NegatesForFree(instruction, a)) {
    a.value ^= kSignBit;
  } else if (a.negate) {
    a.negate = false;
  } else {
    return;
  }
  b.negate = false;
}

void ShortenMultiplyAdd(Instruction& instruction) {
  const std::span<Operand> operands = instruction.operands;
  if (!operands[1].is_vgpr()) Commute(instruction);
  if (operands[1].is_vgpr() && operands[2] == instruction.result) {
    instruction.opcode = Opcode::v_fmac_f32;
  } else if (operands[1].is_vgpr() && IsLiteral(operands[2])) {
    instruction.opcode = Opcode::v_fmaak_f32;
  } else if (operands[2].is_vgpr() && (IsLiteral(operands[0]) || IsLiteral(operands[1]))) {
    if (!IsLiteral(operands[1])) Commute(instruction);
    instruction.opcode = Opcode::v_fmamk_f32;
  } else {
    return;
  }
  instruction.flags |= kShort;
}

void ShortenVector(Instruction& instruction) {
  AbsorbNegations(instruction);
  const std::span<Operand> operands = instruction.operands;
  if (instruction.has(kClamp) || std::ranges::any_of(operands, &Operand::has_modifiers)) return;
  if (instruction.opcode == Opcode::v_fma_f32) return ShortenMultiplyAdd(instruction);
  if (instruction.format() == Format::kVop3) return;
  if (instruction.format() == Format::kVopc && instruction.result.value != kVcc) return;
  if (instruction.opcode == Opcode::v_cndmask_b32 && operands[2] != Fixed(kVcc, 2)) return;
  if (operands.size() == 1 || operands[1].is_vgpr() ||
      (operands[0].is_vgpr() && Commute(instruction))) {
    instruction.flags |= kShort;
  }
}

void ShortenScalarMove(Instruction& instruction) {
  const Operand source = instruction.operands[0];
  if (!IsLiteral(source) || source.value + 0x8000 > 0xffff) return;
  instruction.opcode = Opcode::s_movk_i32;
  instruction.immediate = source.value & 0xffff;
  instruction.operands = {};
}

}  // namespace

void Shorten(Function& function) {
  for (Instruction* instruction : function.code) {
    if (instruction->is_vector_alu()) ShortenVector(*instruction);
    if (instruction->opcode == Opcode::s_mov_b32) ShortenScalarMove(*instruction);
  }
}

}  // namespace glsl_link::codegen::rdna
