// Arithmetic on one scalar of any width.
//
// An integer below 32 bits has zeros above it. A 16-bit float may have anything there. Only a
// 32-bit float carries neg and abs.
#pragma once

#include <span>
#include <vector>

#include "codegen/rdna/scalarize/builder/builder.h"

namespace glsl_link::codegen::rdna {

struct Number {
  Number() = default;
  Number(Operand low_dword, Operand high_dword = {}) : low(low_dword), high(high_dword) {}

  Operand low;   // Or the mask of a boolean.
  Operand high;  // Of 64 bits.
};

// The scalars of a value of any type, in order.
using Numbers = std::vector<Number>;

bool AreConstant(std::span<const Number> numbers);
Operands DwordsOf(std::span<const Number> numbers);
// Takes the scalars that `like` has from the front of `dwords`.
Numbers TakeNumbers(std::span<const Operand>& dwords, std::span<const Number> like);
Number Choose(Builder& build, Operand condition, Number if_true, Number if_false);

class Floats {
 public:
  Floats(Builder& build, uint32_t bits) : build_(build), bits_(bits) {}

  Builder& build() const { return build_; }
  uint32_t bits() const { return bits_; }
  Number Of(double value) const;
  // `opcode` is the 32-bit one.
  Number Apply(Opcode opcode, List<Number> operands) const;
  Operand Compare(uint8_t condition, Number a, Number b) const;

  Number Negate(Number a) const;
  Number Abs(Number a) const;
  Number Add(Number a, Number b) const { return Apply(Opcode::v_add_f32, {a, b}); }
  Number Subtract(Number a, Number b) const { return Add(a, Negate(b)); }
  Number Multiply(Number a, Number b) const { return Apply(Opcode::v_mul_f32, {a, b}); }
  // Fused, unless the builder is exact.
  Number MultiplyAdd(Number a, Number b, Number c) const;
  Number Divide(Number a, Number b) const;
  Number Clamp(Number a, Number low, Number high) const;
  Number Dot(std::span<const Number> a, std::span<const Number> b) const;
  Number Ldexp(Number a, Operand exponent) const;
  Operand Exponent(Number a) const;

  Number Resize(Number a, uint32_t bits) const;
  Number FromInteger(Number a, uint32_t bits, bool is_signed) const;
  Number ToInteger(Number a, uint32_t bits, bool is_signed) const;

 private:
  Number Emit(Opcode opcode, List<Number> operands, uint8_t variant = 0) const;

  Builder& build_;
  uint32_t bits_;
};

class Integers {
 public:
  Integers(Builder& build, uint32_t bits, bool is_signed = false)
      : build_(build), bits_(bits), is_signed_(is_signed) {}

  Number Of(uint64_t value) const;
  Number Add(Number a, Number b) const;
  Number Subtract(Number a, Number b) const;
  Number Negate(Number a) const { return Subtract(Of(0), a); }
  Number Multiply(Number a, Number b) const;
  Number Divide(Number a, Number b) const;
  Number Remainder(Number a, Number b) const;  // With the sign of `a`.
  Number Modulo(Number a, Number b) const;     // With the sign of `b`.
  Number Bitwise(Opcode opcode, Number a, Number b) const;
  Number ShiftLeft(Number a, Operand count) const;
  Number ShiftRight(Number a, Operand count) const;
  Number Min(Number a, Number b) const;
  Number Max(Number a, Number b) const;
  Number Abs(Number a) const { return Max(a, Negate(a)); }
  Operand Compare(uint8_t condition, Number a, Number b) const;
  Number Resize(Number a, uint32_t bits) const;

  // Each gives 32 bits. The last two give -1 if no bit is set.
  Operand CountBits(Number a) const;
  Operand LowestBit(Number a) const;
  Operand HighestBit(Number a) const;  // If signed, the highest that differs from the sign.

 private:
  bool is_wide() const { return bits_ == 64; }
  Operand Extended(Number a) const;
  Number Truncated(Operand a) const;
  Number DivideUnsigned(Number a, Number b) const;
  Number DivideWide(Number a, Number b) const;

  Builder& build_;
  uint32_t bits_;
  bool is_signed_;
};

}  // namespace glsl_link::codegen::rdna
