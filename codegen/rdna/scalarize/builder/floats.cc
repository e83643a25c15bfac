#include <algorithm>

#include "codegen/rdna/scalarize/builder/numbers.h"

namespace glsl_link::codegen::rdna {
namespace {

struct Widths {
  Opcode single;
  Opcode half;  // `single` itself where 32 bits give the same result.
  Opcode wide;
};

constexpr Widths kWidths[] = {
    {Opcode::v_add_f32, Opcode::v_add_f16, Opcode::v_add_f64},
    {Opcode::v_mul_f32, Opcode::v_mul_f16, Opcode::v_mul_f64},
    {Opcode::v_fma_f32, Opcode::v_fma_f16, Opcode::v_fma_f64},
    {Opcode::v_min_f32, Opcode::v_min_f16, Opcode::v_min_f64},
    {Opcode::v_max_f32, Opcode::v_max_f16, Opcode::v_max_f64},
    {Opcode::v_trunc_f32, Opcode::v_trunc_f32, Opcode::v_trunc_f64},
    {Opcode::v_ceil_f32, Opcode::v_ceil_f32, Opcode::v_ceil_f64},
    {Opcode::v_floor_f32, Opcode::v_floor_f32, Opcode::v_floor_f64},
    {Opcode::v_rndne_f32, Opcode::v_rndne_f32, Opcode::v_rndne_f64},
    {Opcode::v_fract_f32, Opcode::v_fract_f32, Opcode::v_fract_f64},
    {Opcode::v_rcp_f32, Opcode::v_rcp_f32, Opcode::v_rcp_f64},
    {Opcode::v_rsq_f32, Opcode::v_rsq_f32, Opcode::v_rsq_f64},
    {Opcode::v_sqrt_f32, Opcode::v_sqrt_f32, Opcode::v_sqrt_f64},
    {Opcode::v_frexp_mant_f32, Opcode::v_frexp_mant_f32, Opcode::v_frexp_mant_f64},
};

constexpr double kTwoTo32 = 4294967296.0;

}  // namespace

bool AreConstant(std::span<const Number> numbers) {
  return std::ranges::all_of(numbers, [](const Number& number) {
    return number.low.is_constant() && (!number.high || number.high.is_constant());
  });
}

Operands DwordsOf(std::span<const Number> numbers) {
  Operands dwords;
  for (const Number& number : numbers) {
    dwords.push_back(number.low);
    if (number.high) dwords.push_back(number.high);
  }
  return dwords;
}

Numbers TakeNumbers(std::span<const Operand>& dwords, std::span<const Number> like) {
  Numbers numbers;
  for (const Number& model : like) {
    numbers.emplace_back(dwords[0], model.high ? dwords[1] : Operand{});
    dwords = dwords.subspan(model.high ? 2 : 1);
  }
  return numbers;
}

Number Choose(Builder& build, Operand condition, Number if_true, Number if_false) {
  return {build.Select(condition, if_true.low, if_false.low),
          if_true.high ? build.Select(condition, if_true.high, if_false.high) : Operand{}};
}

Number Floats::Of(double value) const {
  if (bits_ == 64) return Integers(build_, 64).Of(std::bit_cast<uint64_t>(value));
  return Floats(build_, 32).Resize(FloatConstant(static_cast<float>(value)), bits_);
}

Number Floats::Emit(Opcode opcode, List<Number> operands, uint8_t variant) const {
  Operand packed[3];
  for (size_t index = 0; index < operands.size(); ++index) {
    const Number operand = operands[index];
    packed[index] = operand.high ? build_.Collect({operand.low, operand.high}) : operand.low;
  }
  const Operand result = build_(opcode, std::span<const Operand>(packed, operands.size()), variant);
  const bool is_wide = result.size == 2 && InfoOf(opcode).format != Format::kVopc;
  return is_wide ? Number(result.Part(0), result.Part(1)) : result;
}

Number Floats::Apply(Opcode opcode, List<Number> operands) const {
  if (bits_ == 32) return Emit(opcode, operands);
  const Widths* row = std::ranges::find(kWidths, opcode, &Widths::single);
  const Opcode own = row == std::end(kWidths) ? opcode : bits_ == 16 ? row->half : row->wide;
  if (own != opcode) return Emit(own, operands);
  Numbers singles;
  for (const Number operand : operands) singles.push_back(Resize(operand, 32));
  return Floats(build_, 32).Resize(Emit(opcode, singles), bits_);
}

Operand Floats::Compare(uint8_t condition, Number a, Number b) const {
  if (bits_ == 64) return Emit(Opcode::v_cmp_f64, {a, b}, condition).low;
  return Emit(Opcode::v_cmp_f32, {Resize(a, 32), Resize(b, 32)}, condition).low;
}

Number Floats::Negate(Number a) const {
  Operand& top = a.high ? a.high : a.low;
  if (bits_ == 32 && !top.is_constant()) {
    top.negate = !top.negate;
  } else {
    top = build_.BitXor(top, Immediate(bits_ == 16 ? 0x8000 : kSignBit));
  }
  return a;
}

Number Floats::Abs(Number a) const {
  Operand& top = a.high ? a.high : a.low;
  if (bits_ == 32 && !top.is_constant()) {
    top.negate = false;
    top.absolute = true;
  } else {
    top = build_.BitAnd(top, Immediate(bits_ == 16 ? 0x7fff : ~kSignBit));
  }
  return a;
}

Number Floats::MultiplyAdd(Number a, Number b, Number c) const {
  return build_.exact ? Add(Multiply(a, b), c) : Apply(Opcode::v_fma_f32, {a, b, c});
}

Number Floats::Divide(Number a, Number b) const {
  if (bits_ == 16) {
    const Floats singles(build_, 32);
    const Number dividend = Resize(a, 32);
    return singles.Resize(singles.Divide(dividend, Resize(b, 32)), 16);
  }
  Number inverse = Apply(Opcode::v_rcp_f32, {b});
  if (bits_ == 32) return Multiply(a, inverse);
  // The reciprocal has 23 good bits. Each step of Newton's method doubles them.
  const Number minus_b = Negate(b);
  for (int step = 0; step < 2; ++step) {
    const Number error = Apply(Opcode::v_fma_f32, {minus_b, inverse, Of(1)});
    inverse = Apply(Opcode::v_fma_f32, {error, inverse, inverse});
  }
  const Number estimate = Multiply(a, inverse);
  const Number rest = Apply(Opcode::v_fma_f32, {minus_b, estimate, a});
  return Emit(Opcode::v_div_fixup_f64, {Apply(Opcode::v_fma_f32, {rest, inverse, estimate}), b, a});
}

Number Floats::Clamp(Number a, Number low, Number high) const {
  const bool is_known_range = bits_ == 32 && low.low.is_constant() && high.low.is_constant() &&
                              Compare(kLessEqual, low, high).is(~0U);
  if (is_known_range) return Apply(Opcode::v_med3_f32, {a, low, high});
  return Apply(Opcode::v_min_f32, {Apply(Opcode::v_max_f32, {a, low}), high});
}

Number Floats::Dot(std::span<const Number> a, std::span<const Number> b) const {
  // A point's w is often 1, and a sum that starts from its column needs no addition.
  const size_t last = a.size() - 1;
  const bool starts_last =
      !build_.exact && (a[last].low.is_constant() || b[last].low.is_constant());
  Number sum = starts_last ? Multiply(a[last], b[last]) : Multiply(a[0], b[0]);
  for (size_t step = 0; step < last; ++step) {
    const size_t index = starts_last ? step : step + 1;
    sum = MultiplyAdd(a[index], b[index], sum);
  }
  return sum;
}

Number Floats::Ldexp(Number a, Operand exponent) const {
  if (bits_ == 64) return Emit(Opcode::v_ldexp_f64, {a, exponent});
  return Floats(build_, 32).Resize(Emit(Opcode::v_ldexp_f32, {Resize(a, 32), exponent}), bits_);
}

Operand Floats::Exponent(Number a) const {
  if (bits_ == 64) return Emit(Opcode::v_frexp_exp_i32_f64, {a}).low;
  return Emit(Opcode::v_frexp_exp_i32_f32, {Resize(a, 32)}).low;
}

Number Floats::Resize(Number a, uint32_t bits) const {
  if (bits == bits_) return a;
  if (bits_ != 32) a = Emit(bits_ == 16 ? Opcode::v_cvt_f32_f16 : Opcode::v_cvt_f32_f64, {a});
  return bits == 32 ? a : Emit(bits == 16 ? Opcode::v_cvt_f16_f32 : Opcode::v_cvt_f64_f32, {a});
}

Number Floats::FromInteger(Number a, uint32_t bits, bool is_signed) const {
  const Floats doubles(build_, 64);
  const Opcode to_double = is_signed ? Opcode::v_cvt_f64_i32 : Opcode::v_cvt_f64_u32;
  if (bits == 64) {
    return doubles.Resize(
        doubles.Apply(Opcode::v_fma_f32, {Emit(to_double, {a.high}), doubles.Of(kTwoTo32),
                                          Emit(Opcode::v_cvt_f64_u32, {a.low})}),
        bits_);
  }
  a = Integers(build_, bits, is_signed).Resize(a, 32);
  if (bits_ == 64) return Emit(to_double, {a});
  return Floats(build_, 32)
      .Resize(Emit(is_signed ? Opcode::v_cvt_f32_i32 : Opcode::v_cvt_f32_u32, {a}), bits_);
}

Number Floats::ToInteger(Number a, uint32_t bits, bool is_signed) const {
  const Opcode from_double = is_signed ? Opcode::v_cvt_i32_f64 : Opcode::v_cvt_u32_f64;
  if (bits == 64) {
    const Floats doubles(build_, 64);
    const Number whole = doubles.Apply(Opcode::v_trunc_f32, {Resize(a, 64)});
    const Number high =
        doubles.Apply(Opcode::v_floor_f32, {doubles.Multiply(whole, doubles.Of(1 / kTwoTo32))});
    const Number low = doubles.Apply(Opcode::v_fma_f32, {high, doubles.Of(-kTwoTo32), whole});
    return {Emit(Opcode::v_cvt_u32_f64, {low}).low, Emit(from_double, {high}).low};
  }
  const Opcode from_single = is_signed ? Opcode::v_cvt_i32_f32 : Opcode::v_cvt_u32_f32;
  return Integers(build_, 32)
      .Resize(bits_ == 64 ? Emit(from_double, {a}) : Emit(from_single, {Resize(a, 32)}), bits);
}

}  // namespace glsl_link::codegen::rdna
