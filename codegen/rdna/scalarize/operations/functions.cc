// The lanewise float functions of GLSL.std.450, within the precision that Vulkan asks for.
#include <algorithm>
#include <numbers>

#include "codegen/rdna/scalarize/operations/translation.h"

namespace glsl_link::codegen::rdna {
namespace {

using std::numbers::pi;

constexpr std::pair<ir::Op, Opcode> kNativeFunctions[] = {
    {ir::Op::Round, Opcode::v_rndne_f32}, {ir::Op::RoundEven, Opcode::v_rndne_f32},
    {ir::Op::Trunc, Opcode::v_trunc_f32}, {ir::Op::Floor, Opcode::v_floor_f32},
    {ir::Op::Ceil, Opcode::v_ceil_f32},   {ir::Op::Fract, Opcode::v_fract_f32},
    {ir::Op::Exp2, Opcode::v_exp_f32},    {ir::Op::Log2, Opcode::v_log_f32},
    {ir::Op::Sqrt, Opcode::v_sqrt_f32},   {ir::Op::InverseSqrt, Opcode::v_rsq_f32},
    {ir::Op::FMin, Opcode::v_min_f32},    {ir::Op::NMin, Opcode::v_min_f32},
    {ir::Op::FMax, Opcode::v_max_f32},    {ir::Op::NMax, Opcode::v_max_f32},
    {ir::Op::Fma, Opcode::v_fma_f32},
};

// Functions that exist for 32 bits, and for 16 by way of 32.
class Transcendentals {
 public:
  explicit Transcendentals(Builder& build) : build_(build), floats_(build, 32) {}

  std::optional<Number> Apply(ir::Op op, Number x, Number y) const {
    using enum ir::Op;
    switch (op) {
      case Sin:
      case Cos:
        return Turning(op == Sin ? Opcode::v_sin_f32 : Opcode::v_cos_f32, x);
      case Tan: {
        const Number sine = Turning(Opcode::v_sin_f32, x);
        return floats_.Divide(sine, Turning(Opcode::v_cos_f32, x));
      }
      case Asin:
        return ArcSine(x);
      case Acos: {
        const Number angle = ArcCosineOfMagnitude(x);
        return MirroredIfNegative(x, angle);
      }
      case Atan:
        return ArcTangent(x, floats_.Of(1));
      case Atan2:
        return ArcTangent(x, y);
      case Exp:
        return Exponential(x);
      case Log:
        return Logarithm(x);
      case Pow:
        return Power(x, y);
      default:
        return Hyperbolic(op, x);
    }
  }

 private:
  Number Scaled(Number x, double factor) const { return floats_.Multiply(x, floats_.Of(factor)); }
  Number Plus(Number x, double term) const { return floats_.Add(x, floats_.Of(term)); }
  // The hardware measures angles in turns.
  Number Turning(Opcode opcode, Number x) const {
    return floats_.Apply(opcode, {Scaled(x, 0.5 / pi)});
  }
  Number Exponential(Number x) const {
    return floats_.Apply(Opcode::v_exp_f32, {Scaled(x, std::numbers::log2e)});
  }
  Number Logarithm(Number x) const {
    return Scaled(floats_.Apply(Opcode::v_log_f32, {x}), std::numbers::ln2);
  }
  Number WithSignOf(Number sign, Number magnitude) const {
    return build_(Opcode::v_bfi_b32, {Immediate(~kSignBit), magnitude.low, sign.low});
  }
  Number MirroredIfNegative(Number x, Number angle) const {
    const Operand is_negative = floats_.Compare(kLess, x, floats_.Of(0));
    return Choose(build_, is_negative, floats_.Subtract(floats_.Of(pi), angle), angle);
  }

  Number Polynomial(Number x, List<double> from_highest) const {
    Number sum = floats_.Of(from_highest[0]);
    for (const double coefficient : from_highest.subspan(1)) {
      sum = floats_.MultiplyAdd(sum, x, floats_.Of(coefficient));
    }
    return sum;
  }

  Number Power(Number x, Number y) const {
    if (y.low == FloatConstant(1)) return x;
    if (y.low == FloatConstant(2)) return floats_.Multiply(x, x);
    if (y.low == FloatConstant(4)) return Power(floats_.Multiply(x, x), FloatConstant(2));
    // In the legacy product 0 times infinity is 0, so that anything to the power of 0 is 1.
    const Number logarithm = floats_.Apply(Opcode::v_log_f32, {x});
    return floats_.Apply(Opcode::v_exp_f32,
                         {floats_.Apply(Opcode::v_mul_legacy_f32, {logarithm, y})});
  }

  // Abramowitz and Stegun, 4.4.46.
  Number ArcCosineOfMagnitude(Number x) const {
    const Number magnitude = floats_.Abs(x);
    const Number root = floats_.Apply(Opcode::v_sqrt_f32, {Plus(floats_.Negate(magnitude), 1)});
    return floats_.Multiply(
        root, Polynomial(magnitude, {-0.0012624911, 0.0066700901, -0.0170881256, 0.0308918810,
                                     -0.0501743046, 0.0889789874, -0.2145988016, 1.5707963050}));
  }

  // Near 0 the difference loses its relative precision, and the angle is as good as its sine.
  Number ArcSine(Number x) const {
    const Number angle = floats_.Subtract(floats_.Of(pi / 2), ArcCosineOfMagnitude(x));
    const Operand is_small = floats_.Compare(kLess, floats_.Abs(x), floats_.Of(1.0 / 64));
    return Choose(build_, is_small, x, WithSignOf(x, angle));
  }

  // Abramowitz and Stegun, 4.4.47, on the first octant.
  Number ArcTangent(Number y, Number x) const {
    const Number rise = floats_.Abs(y);
    const Number run = floats_.Abs(x);
    const Number inverse =
        floats_.Apply(Opcode::v_rcp_f32, {floats_.Apply(Opcode::v_max_f32, {rise, run})});
    const Number slope = floats_.Apply(Opcode::v_mul_legacy_f32,
                                       {floats_.Apply(Opcode::v_min_f32, {rise, run}), inverse});
    Number angle = floats_.Multiply(
        slope, Polynomial(floats_.Multiply(slope, slope),
                          {0.0208351, -0.0851330, 0.1801410, -0.3302995, 0.9998660}));
    const Operand is_steep = floats_.Compare(kGreater, rise, run);
    angle = Choose(build_, is_steep, Plus(floats_.Negate(angle), pi / 2), angle);
    return WithSignOf(y, MirroredIfNegative(x, angle));
  }

  std::optional<Number> Hyperbolic(ir::Op op, Number x) const {
    using enum ir::Op;
    switch (op) {
      case Sinh:
      case Cosh: {
        const Number rising = Exponential(x);
        const Number falling = Exponential(floats_.Negate(x));
        return Scaled(floats_.Add(rising, op == Cosh ? falling : floats_.Negate(falling)), 0.5);
      }
      case Tanh: {  // Beyond 10 it is 1, and the exponential would overflow.
        const Number power =
            Exponential(Scaled(floats_.Clamp(x, floats_.Of(-10), floats_.Of(10)), 2));
        const Number below = Plus(power, -1);
        return floats_.Divide(below, Plus(power, 1));
      }
      case Asinh:
      case Acosh: {
        const Number square = floats_.MultiplyAdd(x, x, floats_.Of(op == Asinh ? 1 : -1));
        return WithSignOf(
            x, Logarithm(floats_.Add(floats_.Abs(x), floats_.Apply(Opcode::v_sqrt_f32, {square}))));
      }
      case Atanh: {
        const Number above = Plus(x, 1);
        return Scaled(Logarithm(floats_.Divide(above, Plus(floats_.Negate(x), 1))), 0.5);
      }
      default:
        return std::nullopt;
    }
  }

  Builder& build_;
  Floats floats_;
};

Number SmoothStepOf(const Floats& floats, Number low, Number high, Number x) {
  const Number above = floats.Subtract(x, low);
  const Number share = floats.Divide(above, floats.Subtract(high, low));
  const Number zero = floats.Of(0);
  const Number t = floats.Clamp(share, zero, floats.Of(1));
  const Number slope = floats.Of(-2);
  const Number factor = floats.MultiplyAdd(t, slope, floats.Of(3));
  return floats.Multiply(floats.Multiply(t, t), factor);
}

// Either form gives both ends exactly.
Number MixOf(const Floats& floats, Number x, Number y, Number share) {
  if (!floats.build().exact && !share.low.is_constant() && !x.low.is_constant()) {
    return floats.MultiplyAdd(y, share, floats.MultiplyAdd(floats.Negate(x), share, x));
  }
  return floats.MultiplyAdd(y, share, floats.Multiply(x, floats.Subtract(floats.Of(1), share)));
}

}  // namespace

std::optional<Number> TranslateFunction(const Floats& floats, ir::Op op,
                                        std::span<const Number> args) {
  using enum ir::Op;
  Builder& build = floats.build();
  for (const auto& [function, opcode] : kNativeFunctions) {
    if (function == op) return floats.Apply(opcode, args);
  }
  const Number x = args[0];
  switch (op) {
    case FAbs:
      return floats.Abs(x);
    case FSign: {
      const Operand is_positive = floats.Compare(kGreater, x, floats.Of(0));
      const Number capped = Choose(build, is_positive, floats.Of(1), x);
      const Operand is_negative = floats.Compare(kLess, x, floats.Of(0));
      return Choose(build, is_negative, floats.Of(-1), capped);
    }
    case Radians:
    case Degrees:
      return floats.Multiply(x, floats.Of(op == Radians ? pi / 180 : 180 / pi));
    case FClamp:
    case NClamp:
      return floats.Clamp(x, args[1], args[2]);
    case FMix:
      return MixOf(floats, x, args[1], args[2]);
    case Step: {
      const Number one = floats.Of(1);
      const Operand is_reached = floats.Compare(kUnordered | kGreaterEqual, args[1], x);
      return Choose(build, is_reached, one, floats.Of(0));
    }
    case SmoothStep:
      return SmoothStepOf(floats, x, args[1], args[2]);
    case Ldexp:
      return floats.Ldexp(x, args[1].low);
    default: {
      const Number single = floats.Resize(x, 32);
      const std::optional<Number> result =
          Transcendentals(build).Apply(op, single, floats.Resize(args.back(), 32));
      return result ? std::optional(Floats(build, 32).Resize(*result, floats.bits()))
                    : std::nullopt;
    }
  }
}

}  // namespace glsl_link::codegen::rdna
