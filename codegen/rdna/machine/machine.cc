#include "codegen/rdna/machine/machine.h"

#include <algorithm>
#include <numeric>

namespace glsl_link::codegen::rdna {

uint32_t ConstantCode(uint32_t bits) {
  const auto integer = static_cast<int32_t>(bits);
  if (integer >= 0 && integer <= 64) return 128 + integer;
  if (integer >= -16 && integer < 0) return 192 - integer;
  constexpr float kInline[] = {0.5F, -0.5F, 1.0F, -1.0F, 2.0F, -2.0F, 4.0F, -4.0F, 0.15915494F};
  for (uint32_t index = 0; index < std::size(kInline); ++index) {
    if (bits == std::bit_cast<uint32_t>(kInline[index])) return 240 + index;
  }
  return kLiteralCode;
}

Operand* Instruction::tied_operand() const {
  if (opcode == Opcode::v_interp_p2_f32) return &operands[1];
  const bool returns_in_data = has(kSparse) || opcode == Opcode::image_atomic ||
                               (opcode == Opcode::memory_atomic && space == Space::kBuffer);
  return returns_in_data && result ? &operands[kData] : nullptr;
}

Operand Function::NewTemporary(uint32_t size, Bank bank) {
  const auto first = static_cast<uint32_t>(units.size());
  for (uint32_t index = 0; index < size; ++index) {
    units.push_back({.first = first, .size = static_cast<uint8_t>(size), .bank = bank});
  }
  return {first, Operand::Kind::kTemporary, static_cast<uint8_t>(size)};
}

Operand Function::NewMask() {
  const Operand mask = NewTemporary(2);
  ForEachUnit(mask, [&](uint32_t unit) { units[unit].is_mask = true; });
  return mask;
}

std::span<Operand> Function::Keep(List<Operand> operands) {
  if (operands.empty()) return {};
  auto* kept = static_cast<Operand*>(arena_->allocate(operands.size_bytes(), alignof(Operand)));
  std::uninitialized_copy(operands.begin(), operands.end(), kept);
  return {kept, operands.size()};
}

Instruction* Function::New(const Instruction& shape, List<Operand> operands) {
  auto* instruction =
      new (arena_->allocate(sizeof(Instruction), alignof(Instruction))) Instruction(shape);
  instruction->operands = Keep(operands);
  ForEachUnit(shape.result, [&](uint32_t unit) { units[unit].definition = instruction; });
  return instruction;
}

Instruction* Function::New(Opcode opcode, Operand result, List<Operand> operands,
                           uint32_t immediate) {
  return New({.opcode = opcode, .immediate = immediate, .result = result}, operands);
}

void Function::Classify(Operand temporary, Bank bank, bool divergent) {
  ForEachUnit(temporary, [&](uint32_t unit) {
    units[unit].bank = bank;
    units[unit].divergent = divergent;
  });
}

Instruction* Emitter::operator()(Opcode opcode, Operand result, List<Operand> operands,
                                 uint32_t immediate) {
  code.push_back(function.New(opcode, result, operands, immediate));
  code.back()->position = position;
  return code.back();
}

void Renaming::Add(Operand from, Operand to) {
  const size_t known = names_.size();
  names_.resize(function_.units.size());
  std::iota(names_.begin() + static_cast<ptrdiff_t>(known), names_.end(), known);
  for (uint32_t index = 0; index < from.size; ++index) {
    names_[from.value + index] = to.value + index;
  }
}

void Renaming::Apply() {
  if (names_.empty()) return;
  const auto rename = [&](Operand& operand) {
    if (operand.is_temporary() && operand.value < names_.size()) {
      operand.value = names_[operand.value];
    }
  };
  for (Instruction* instruction : function_.code) {
    rename(instruction->result);
    std::ranges::for_each(instruction->operands, rename);
  }
  for (Construct& construct : function_.constructs)
    std::ranges::for_each(construct.results, rename);
  for (Input& input : function_.inputs) rename(input.temporary);
}

}  // namespace glsl_link::codegen::rdna
