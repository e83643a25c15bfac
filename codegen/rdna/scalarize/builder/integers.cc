// 64-bit arithmetic is made of 32-bit operations that both units have.
#include "codegen/rdna/scalarize/builder/numbers.h"

namespace glsl_link::codegen::rdna {
namespace {

// Granlund and Montgomery's method, "Division by Invariant Integers using Multiplication".
Operand DivideByConstant(Builder& build, Operand a, uint32_t divisor) {
  if (a.is_constant()) return Immediate(a.value / divisor);
  const uint32_t shift = std::bit_width(divisor - 1);
  if (std::has_single_bit(divisor)) return build.ShiftRight(a, Immediate(shift));
  const uint64_t power = uint64_t{1} << (31 + shift);
  if (divisor - power % divisor <= uint64_t{1} << (shift - 1)) {  // 32 bits of multiplier suffice.
    const Operand product = build(Opcode::v_mul_hi_u32, {a, Immediate(power / divisor + 1)});
    return build.ShiftRight(product, Immediate(shift - 1));
  }
  const uint64_t factor = (((uint64_t{1} << shift) - divisor) << 32) / divisor + 1;
  const Operand high = build(Opcode::v_mul_hi_u32, {a, Immediate(factor)});
  const Operand half_rest = build.ShiftRight(build.Subtract(a, high), Immediate(1));
  return build.ShiftRight(build.Add(high, half_rest), Immediate(shift - 1));
}

// A float reciprocal, rounded down and refined once, gives a quotient that is at most 2 too small
// (Rodeheffer, "Software Integer Division").
Operand DivideByReciprocal(Builder& build, Operand a, Operand b) {
  const Operand estimate = build(Opcode::v_rcp_f32, {build(Opcode::v_cvt_f32_u32, {b})});
  Operand inverse = build(Opcode::v_cvt_u32_f32,
                          {build(Opcode::v_mul_f32, {estimate, FloatConstant(4294966784.0F)})});
  const Operand error = build.Multiply(build.Subtract(Immediate(0), b), inverse);
  inverse = build.Add(inverse, build(Opcode::v_mul_hi_u32, {inverse, error}));
  Operand quotient = build(Opcode::v_mul_hi_u32, {a, inverse});
  Operand rest = build.Subtract(a, build.Multiply(quotient, b));
  for (int step = 0; step < 2; ++step) {
    const Operand too_small = build.Compare(kGreaterEqual, rest, b);
    quotient = build.Select(too_small, build.Add(quotient, Immediate(1)), quotient);
    rest = build.Select(too_small, build.Subtract(rest, b), rest);
  }
  return quotient;
}

// The count of leading zeros is -1 for 0, and so is the result.
Operand HighestBitOfDword(Builder& build, Operand value) {
  const Operand zeros = build(Opcode::v_ffbh_u32, {value});
  const Operand bit = build.Subtract(Immediate(31), zeros);
  return build.Select(build.Compare(kEqual, value, Immediate(0)), zeros, bit);
}

}  // namespace

Number Integers::Of(uint64_t value) const {
  if (is_wide()) return {Immediate(value), Immediate(value >> 32)};
  return Truncated(Immediate(value));
}

Operand Integers::Extended(Number a) const {
  if (bits_ >= 32 || !is_signed_) return a.low;
  return build_(Opcode::v_bfe_i32, {a.low, Immediate(0), Immediate(bits_)});
}

Number Integers::Truncated(Operand a) const {
  return bits_ < 32 ? build_.BitAnd(a, Immediate((1U << bits_) - 1)) : a;
}

Number Integers::Add(Number a, Number b) const {
  const Operand low = build_.Add(a.low, b.low);
  if (!is_wide()) return Truncated(low);
  const Operand carry = build_.AsBit(build_.Compare(kLess, low, a.low));
  return {low, build_.Add(build_.Add(a.high, b.high), carry)};
}

Number Integers::Subtract(Number a, Number b) const {
  const Operand low = build_.Subtract(a.low, b.low);
  if (!is_wide()) return Truncated(low);
  const Operand borrow = build_.AsBit(build_.Compare(kLess, a.low, b.low));
  return {low, build_.Subtract(build_.Subtract(a.high, b.high), borrow)};
}

Number Integers::Multiply(Number a, Number b) const {
  const Operand low = build_.Multiply(a.low, b.low);
  if (!is_wide()) return Truncated(low);
  Operand high = build_(Opcode::v_mul_hi_u32, {a.low, b.low});
  high = build_.Add(high, build_.Multiply(a.low, b.high));
  return {low, build_.Add(high, build_.Multiply(a.high, b.low))};
}

Number Integers::DivideUnsigned(Number a, Number b) const {
  if (is_wide()) return DivideWide(a, b);
  if (b.low.is_constant() && !b.low.is(0)) return DivideByConstant(build_, a.low, b.low.value);
  return Truncated(DivideByReciprocal(build_, a.low, b.low));
}

// Long division: the dividend shifts out into the remainder as the quotient shifts in.
Number Integers::DivideWide(Number a, Number b) const {
  const Integers wide(build_, 64);
  const Operands initial = {a.low, a.high, Immediate(0), Immediate(0), Immediate(64)};
  const Operands quotient = build_.Loop(initial, [&](uint32_t exit, const Operands& state) {
    build_.If(build_.Compare(kEqual, state[4], Immediate(0)), [&] {
      build_.Leave(exit, {state[0], state[1]});
    });
    Number bits = wide.ShiftLeft({state[0], state[1]}, Immediate(1));
    Number rest = wide.ShiftLeft({state[2], state[3]}, Immediate(1));
    rest.low = build_.BitOr(rest.low, build_.ShiftRight(state[1], Immediate(31)));
    const Operand fits = wide.Compare(kGreaterEqual, rest, b);
    bits.low = build_.BitOr(bits.low, build_.AsBit(fits));
    rest = Choose(build_, fits, wide.Subtract(rest, b), rest);
    return Operands{bits.low, bits.high, rest.low, rest.high,
                    build_.Subtract(state[4], Immediate(1))};
  });
  return {quotient[0], quotient[1]};
}

Number Integers::Divide(Number a, Number b) const {
  if (!is_signed_) return DivideUnsigned(a, b);
  const Number dividend = Abs(a);
  const Number quotient = DivideUnsigned(dividend, Abs(b));
  const Number sign = ShiftRight(Bitwise(Opcode::v_xor_b32, a, b), Immediate(bits_ - 1));
  return Subtract(Bitwise(Opcode::v_xor_b32, quotient, sign), sign);
}

Number Integers::Remainder(Number a, Number b) const {
  if (!is_signed_ && !is_wide() && b.low.is_constant() && std::has_single_bit(b.low.value)) {
    return build_.BitAnd(a.low, Immediate(b.low.value - 1));
  }
  return Subtract(a, Multiply(Divide(a, b), b));
}

Number Integers::Modulo(Number a, Number b) const {
  if (!is_wide() && b.low.is_constant() && std::has_single_bit(b.low.value) &&
      b.low.value >> (bits_ - 1) == 0) {
    return build_.BitAnd(a.low, Immediate(b.low.value - 1));
  }
  const Number rest = Remainder(a, b);
  const Operand signs_differ = Compare(kLess, Bitwise(Opcode::v_xor_b32, rest, b), Of(0));
  const Operand wraps = build_.And(signs_differ, Compare(kNotEqual, rest, Of(0)));
  return Choose(build_, wraps, Add(rest, b), rest);
}

Number Integers::Bitwise(Opcode opcode, Number a, Number b) const {
  return {build_(opcode, {a.low, b.low}), is_wide() ? build_(opcode, {a.high, b.high}) : Operand{}};
}

// A 32-bit shift takes its count modulo 32. Shifting by 1 and then by 31 - count reaches 32.
Number Integers::ShiftLeft(Number a, Operand count) const {
  const Operand low = build_.ShiftLeft(a.low, count);
  if (!is_wide()) return Truncated(low);
  const Operand halved = build_.ShiftRight(a.low, Immediate(1));
  const Operand crossing = build_.ShiftRight(halved, build_.BitXor(count, Immediate(31)));
  const Operand high = build_.BitOr(build_.ShiftLeft(a.high, count), crossing);
  return Choose(build_, build_.Compare(kLess, count, Immediate(32)), {low, high},
                {Immediate(0), low});
}

Number Integers::ShiftRight(Number a, Operand count) const {
  const Opcode shift = is_signed_ ? Opcode::v_ashrrev_i32 : Opcode::v_lshrrev_b32;
  if (!is_wide()) return Truncated(build_(shift, {count, Extended(a)}));
  const Operand high = build_(shift, {count, a.high});
  const Operand doubled = build_.ShiftLeft(a.high, Immediate(1));
  const Operand crossing = build_.ShiftLeft(doubled, build_.BitXor(count, Immediate(31)));
  const Operand low = build_.BitOr(build_.ShiftRight(a.low, count), crossing);
  const Operand fill = is_signed_ ? build_(shift, {Immediate(31), a.high}) : Immediate(0);
  return Choose(build_, build_.Compare(kLess, count, Immediate(32)), {low, high}, {high, fill});
}

Number Integers::Min(Number a, Number b) const {
  if (is_wide()) return Choose(build_, Compare(kLess, a, b), a, b);
  return Truncated(
      build_(is_signed_ ? Opcode::v_min_i32 : Opcode::v_min_u32, {Extended(a), Extended(b)}));
}

Number Integers::Max(Number a, Number b) const {
  if (is_wide()) return Choose(build_, Compare(kLess, a, b), b, a);
  return Truncated(
      build_(is_signed_ ? Opcode::v_max_i32 : Opcode::v_max_u32, {Extended(a), Extended(b)}));
}

Operand Integers::Compare(uint8_t condition, Number a, Number b) const {
  const Opcode compare = is_signed_ ? Opcode::v_cmp_i32 : Opcode::v_cmp_u32;
  if (!is_wide()) return build_(compare, {Extended(a), Extended(b)}, condition);
  const Operand by_low = build_.Compare(condition, a.low, b.low);
  const Operand by_high = build_(compare, {a.high, b.high}, condition);
  if (condition == kEqual) return build_.And(by_low, by_high);
  if (condition == kNotEqual) return build_.Or(by_low, by_high);
  return build_.Select(build_.Compare(kEqual, a.high, b.high), by_low, by_high);
}

Number Integers::Resize(Number a, uint32_t bits) const {
  if (bits == bits_) return a;
  const Operand low = Extended(a);
  if (bits < 64) return Integers(build_, bits).Truncated(low);
  return {low, is_signed_ ? build_(Opcode::v_ashrrev_i32, {Immediate(31), low}) : Immediate(0)};
}

Operand Integers::CountBits(Number a) const {
  const Operand low = build_(Opcode::v_bcnt_u32_b32, {a.low, Immediate(0)});
  return is_wide() ? build_(Opcode::v_bcnt_u32_b32, {a.high, low}) : low;
}

// Here and below, the high dword's -1 stays -1 when 32 is put into it.
Operand Integers::LowestBit(Number a) const {
  const Operand low = build_(Opcode::v_ffbl_b32, {a.low});
  if (!is_wide()) return low;
  const Operand high = build_(Opcode::v_ffbl_b32, {a.high});
  return build_(Opcode::v_min_u32, {low, build_.BitOr(high, Immediate(32))});
}

Operand Integers::HighestBit(Number a) const {
  if (is_signed_) a = Bitwise(Opcode::v_xor_b32, a, ShiftRight(a, Immediate(bits_ - 1)));
  const Operand low = HighestBitOfDword(build_, a.low);
  if (!is_wide()) return low;
  const Operand high = HighestBitOfDword(build_, a.high);
  return build_(Opcode::v_max_i32, {low, build_.BitOr(high, Immediate(32))});
}

}  // namespace glsl_link::codegen::rdna
