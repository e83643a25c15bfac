// Identities on floats are those that Vulkan allows where a value is not `precise`: the sign of a
// zero, infinities and NaNs need not be kept.
#include <algorithm>
#include <cmath>

#include "codegen/rdna/scalarize/builder/builder.h"

namespace glsl_link::codegen::rdna {
namespace {

template <typename T>
bool Holds(uint8_t condition, T a, T b) {
  return (condition & (a < b ? kLess : a == b ? kEqual : a > b ? kGreater : kUnordered)) != 0;
}

std::optional<uint32_t> EvaluateInteger(Opcode opcode, uint32_t a, uint32_t b, uint32_t c) {
  const auto signed_a = static_cast<int32_t>(a);
  const auto signed_b = static_cast<int32_t>(b);
  switch (opcode) {
    case Opcode::v_add_nc_u32:
      return a + b;
    case Opcode::v_sub_nc_u32:
      return a - b;
    case Opcode::v_mul_lo_u32:
      return a * b;
    case Opcode::v_mul_hi_u32:
      return uint64_t{a} * b >> 32;
    case Opcode::v_mul_hi_i32:
      return int64_t{signed_a} * signed_b >> 32;
    case Opcode::v_min_u32:
      return std::min(a, b);
    case Opcode::v_max_u32:
      return std::max(a, b);
    case Opcode::v_min_i32:
      return std::min(signed_a, signed_b);
    case Opcode::v_max_i32:
      return std::max(signed_a, signed_b);
    case Opcode::v_and_b32:
      return a & b;
    case Opcode::v_or_b32:
      return a | b;
    case Opcode::v_xor_b32:
      return a ^ b;
    case Opcode::v_not_b32:
      return ~a;
    case Opcode::v_lshlrev_b32:
      return b << (a & 31);
    case Opcode::v_lshrrev_b32:
      return b >> (a & 31);
    case Opcode::v_ashrrev_i32:
      return signed_b >> (a & 31);
    case Opcode::v_bfe_u32:
      return a >> (b & 31) & ((1U << (c & 31)) - 1);
    case Opcode::v_bfe_i32: {
      const uint32_t spare = 32 - (c & 31);
      return spare == 32 ? 0 : signed_a >> (b & 31) << spare >> spare;
    }
    default:
      return std::nullopt;
  }
}

std::optional<float> EvaluateFloat(Opcode opcode, std::span<const Operand> operands) {
  const auto at = [&](size_t index) { return std::bit_cast<float>(operands[index].value); };
  switch (opcode) {
    case Opcode::v_add_f32:
      return at(0) + at(1);
    case Opcode::v_mul_f32:
      return at(0) * at(1);
    case Opcode::v_fma_f32:
      return std::fma(at(0), at(1), at(2));
    case Opcode::v_min_f32:
      return std::fmin(at(0), at(1));
    case Opcode::v_max_f32:
      return std::fmax(at(0), at(1));
    case Opcode::v_rcp_f32:
      return 1 / at(0);
    case Opcode::v_sqrt_f32:
      return std::sqrt(at(0));
    case Opcode::v_rsq_f32:
      return 1 / std::sqrt(at(0));
    case Opcode::v_log_f32:
      return std::log2(at(0));
    case Opcode::v_rndne_f32:
      return std::nearbyint(at(0));
    case Opcode::v_cvt_f32_i32:
      return static_cast<float>(static_cast<int32_t>(operands[0].value));
    case Opcode::v_cvt_f32_u32:
      return static_cast<float>(operands[0].value);
    default:
      return std::nullopt;
  }
}

std::optional<Operand> Evaluate(const Instruction& shape, std::span<const Operand> operands) {
  const auto bits = [&](size_t index) {
    return index < operands.size() ? operands[index].value : 0;
  };
  switch (shape.opcode) {
    case Opcode::v_cmp_u32:
      return MaskConstant(Holds(shape.variant, bits(0), bits(1)));
    case Opcode::v_cmp_i32:
      return MaskConstant(
          Holds(shape.variant, static_cast<int32_t>(bits(0)), static_cast<int32_t>(bits(1))));
    case Opcode::v_cmp_f32:
      return MaskConstant(
          Holds(shape.variant, std::bit_cast<float>(bits(0)), std::bit_cast<float>(bits(1))));
    case Opcode::s_not_b64:
      return MaskConstant(bits(0) == 0);
    case Opcode::v_readfirstlane_b32:
      return operands[0];
    default:
      if (const auto value = EvaluateInteger(shape.opcode, bits(0), bits(1), bits(2))) {
        return Immediate(*value);
      }
      if (const auto value = EvaluateFloat(shape.opcode, operands)) return FloatConstant(*value);
      return std::nullopt;
  }
}

std::optional<Operand> FoldMask(Builder& build, Opcode opcode, std::span<const Operand> operands) {
  const Operand a = operands[0];
  if (opcode == Opcode::s_not_b64) {
    const Instruction* source = build.function().DefinitionOf(a);
    if (source != nullptr && source->opcode == Opcode::s_not_b64) return source->operands[0];
    if (source == nullptr || source->format() != Format::kVopc) return std::nullopt;
    const uint8_t outcomes = source->has(kFloat) ? kOrdered | kUnordered : kOrdered;
    return build(source->opcode, source->operands, source->variant ^ outcomes);
  }
  const Operand b = operands[1];
  if (!b.is_constant()) return std::nullopt;
  if (opcode == Opcode::s_xor_b64) return b.is(0) ? a : build.Not(a);
  return b.is(0) == (opcode == Opcode::s_and_b64) ? b : a;
}

std::optional<Operand> FoldFloat(Builder& build, Opcode opcode, std::span<const Operand> operands) {
  Operand a = operands[0];
  const Operand b = operands[1];
  const auto is_zero = [](Operand operand) { return operand.is(0) || operand.is(kSignBit); };
  if (opcode == Opcode::v_add_f32) return is_zero(b) ? std::optional(a) : std::nullopt;
  const bool adds = opcode == Opcode::v_fma_f32;
  if (adds && is_zero(operands[2])) return build(Opcode::v_mul_f32, {a, b});
  if (is_zero(b)) return adds ? operands[2] : Immediate(0);
  if (a.is_constant())
    return build(Opcode::v_add_f32, {build(Opcode::v_mul_f32, {a, b}), operands[2]});
  if (b != FloatConstant(1) && b != FloatConstant(-1)) return std::nullopt;
  a.negate ^= b == FloatConstant(-1);
  return adds ? build(Opcode::v_add_f32, {a, operands[2]}) : a;
}

std::optional<Operand> FoldInteger(Builder& build, Opcode opcode, Operand a, Operand b) {
  switch (opcode) {
    case Opcode::v_add_nc_u32:
    case Opcode::v_sub_nc_u32:
    case Opcode::v_or_b32:
    case Opcode::v_xor_b32:
      return b.is(0) ? std::optional(a) : std::nullopt;
    case Opcode::v_and_b32:
      return b.is(0) ? std::optional(b) : b.is(~0U) ? std::optional(a) : std::nullopt;
    case Opcode::v_lshlrev_b32:
    case Opcode::v_lshrrev_b32:
    case Opcode::v_ashrrev_i32:
      return a.is(0) || b.is(0) ? std::optional(b) : std::nullopt;
    case Opcode::v_mul_lo_u32:
      if (b.is(0)) return b;
      if (!b.is_constant() || !std::has_single_bit(b.value)) return std::nullopt;
      return build.ShiftLeft(a, Immediate(std::countr_zero(b.value)));
    default:
      return std::nullopt;
  }
}

}  // namespace

std::optional<Operand> Fold(Builder& build, const Instruction& shape,
                            std::span<const Operand> operands) {
  if (operands.empty()) return std::nullopt;
  if (std::ranges::all_of(operands, &Operand::is_constant)) {
    if (const std::optional<Operand> value = Evaluate(shape, operands)) return value;
  }
  switch (shape.opcode) {
    case Opcode::s_and_b64:
    case Opcode::s_or_b64:
    case Opcode::s_xor_b64:
    case Opcode::s_not_b64:
      return FoldMask(build, shape.opcode, operands);
    case Opcode::v_add_f32:
    case Opcode::v_mul_f32:
    case Opcode::v_fma_f32:
      return shape.has(kExact) ? std::nullopt : FoldFloat(build, shape.opcode, operands);
    case Opcode::v_cndmask_b32:
      if (operands[2].is_constant()) return operands[operands[2].is(0) ? 0 : 1];
      return std::nullopt;
    default:
      return operands.size() == 2 ? FoldInteger(build, shape.opcode, operands[0], operands[1])
                                  : std::nullopt;
  }
}

}  // namespace glsl_link::codegen::rdna
