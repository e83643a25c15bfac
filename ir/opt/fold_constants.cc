#include "ir/opt/fold_constants.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numbers>
#include <vector>

namespace glsl_link::ir {
namespace {

// One lane of a constant, read in each of the ways that an operation may.
struct Number {
  uint64_t bits = 0;
  int64_t integer = 0;
  double real = 0;
};

std::optional<Number> NumberIn(const Module& module, Value constant, uint32_t lane) {
  if (module[constant].op == Op::ConstantComposite && module[module.TypeOf(constant)].is_vector()) {
    constant = module[constant].args[lane];
  }
  const std::optional<uint64_t> bits = module.BitsOf(constant);
  const TypeInfo& type = module[module.TypeOf(constant)];
  if (!bits || (!type.is_bool() && type.bits < 32)) return std::nullopt;
  if (type.bits == 64)
    return Number{*bits, static_cast<int64_t>(*bits), std::bit_cast<double>(*bits)};
  const auto word = static_cast<uint32_t>(*bits);
  return Number{word, static_cast<int32_t>(word), std::bit_cast<float>(word)};
}

bool IsExact(Op op) {
  using enum Op;
  switch (op) {
    case FNegate:
    case FAdd:
    case FSub:
    case FMul:
    case VectorTimesScalar:
    case FAbs:
    case Floor:
    case Ceil:
    case Trunc:
    case FMin:
    case FMax:
    case FClamp:
    case Step:
    case FConvert:
    case ConvertSToF:
    case ConvertUToF:
      return true;
    default:
      return false;
  }
}

// NaN where there is no result. A float's sum, product or quotient is exact in a double, or so
// nearly that rounding twice changes nothing.
double EvaluateReal(Op op, const std::array<Number, 3>& args) {
  using enum Op;
  const double a = args[0].real;
  const double b = args[1].real;
  const double c = args[2].real;
  switch (op) {
    // clang-format off
    case FNegate: return -a;
    case FAdd: return a + b;
    case FSub: return a - b;
    case FMul: case VectorTimesScalar: return a * b;
    case FDiv: return a / b;
    case FMod: return a - b * std::floor(a / b);
    case FConvert: return a;
    case ConvertSToF: return static_cast<double>(args[0].integer);
    case ConvertUToF: return static_cast<double>(args[0].bits);
    case FAbs: return std::abs(a);
    case FSign: return a == 0 ? 0 : std::copysign(1, a);
    case Floor: return std::floor(a);
    case Ceil: return std::ceil(a);
    case Trunc: return std::trunc(a);
    case Fract: return a - std::floor(a);
    case Radians: return a * std::numbers::pi / 180;
    case Degrees: return a * 180 / std::numbers::pi;
    case Sin: return std::sin(a);
    case Cos: return std::cos(a);
    case Tan: return std::tan(a);
    case Asin: return std::asin(a);
    case Acos: return std::acos(a);
    case Atan: return std::atan(a);
    case Pow: return a > 0 ? std::pow(a, b) : NAN;
    case Exp: return std::exp(a);
    case Log: return std::log(a);
    case Exp2: return std::exp2(a);
    case Log2: return std::log2(a);
    case Sqrt: return std::sqrt(a);
    case InverseSqrt: return 1 / std::sqrt(a);
    case FMin: return std::min(a, b);
    case FMax: return std::max(a, b);
    case FClamp: return std::min(std::max(a, b), c);
    case FMix: return a * (1 - c) + b * c;
    case Step: return b < a ? 0 : 1;
    case Fma: return std::fma(a, b, c);
    default: return NAN;
      // clang-format on
  }
}

std::optional<uint64_t> EvaluateBits(Op op, const std::array<Number, 3>& args, uint32_t width) {
  using enum Op;
  const auto& [a, b, c] = args;
  const auto when = [](bool defined, const auto& result) {
    return defined ? std::optional(static_cast<uint64_t>(result())) : std::nullopt;
  };
  const double limit = std::ldexp(1, static_cast<int>(width) - 1);
  switch (op) {
    // clang-format off
    case SNegate: return -a.bits;
    case IAdd: return a.bits + b.bits;
    case ISub: return a.bits - b.bits;
    case IMul: return a.bits * b.bits;
    case UDiv: return when(b.bits != 0, [&] { return args[0].bits / args[1].bits; });
    case UMod: return when(b.bits != 0, [&] { return args[0].bits % args[1].bits; });
    case SDiv: return when(b.integer > 0, [&] { return args[0].integer / args[1].integer; });
    case SMod: case SRem:
      return when(a.integer >= 0 && b.integer > 0, [&] { return args[0].bits % args[1].bits; });
    case ShiftLeftLogical: return when(b.bits < width, [&] { return args[0].bits << args[1].bits; });
    case ShiftRightLogical: return when(b.bits < width, [&] { return args[0].bits >> args[1].bits; });
    case ShiftRightArithmetic:
      return when(b.bits < width, [&] { return args[0].integer >> args[1].bits; });
    case BitwiseOr: case LogicalOr: return a.bits | b.bits;
    case BitwiseAnd: case LogicalAnd: return a.bits & b.bits;
    case BitwiseXor: case LogicalNotEqual: return a.bits ^ b.bits;
    case Not: return ~a.bits;
    case LogicalNot: return a.bits == 0;
    case BitCount: return std::popcount(a.bits);
    case SAbs: return a.integer < 0 ? -a.bits : a.bits;
    case SMin: return std::min(a.integer, b.integer);
    case SMax: return std::max(a.integer, b.integer);
    case UMin: return std::min(a.bits, b.bits);
    case UMax: return std::max(a.bits, b.bits);
    case SClamp: return std::min(std::max(a.integer, b.integer), c.integer);
    case UClamp: return std::min(std::max(a.bits, b.bits), c.bits);
    case SConvert: return a.integer;
    case UConvert: return a.bits;
    case ConvertFToS:
      return when(std::abs(a.real) < limit, [&] { return static_cast<int64_t>(args[0].real); });
    case ConvertFToU: return when(a.real > -1 && a.real < 2 * limit, [&] { return args[0].real; });
    case IEqual: case LogicalEqual: return a.bits == b.bits;
    case INotEqual: return a.bits != b.bits;
    case ULessThan: return a.bits < b.bits;
    case ULessThanEqual: return a.bits <= b.bits;
    case UGreaterThan: return a.bits > b.bits;
    case UGreaterThanEqual: return a.bits >= b.bits;
    case SLessThan: return a.integer < b.integer;
    case SLessThanEqual: return a.integer <= b.integer;
    case SGreaterThan: return a.integer > b.integer;
    case SGreaterThanEqual: return a.integer >= b.integer;
    case FOrdEqual: return a.real == b.real;
    case FUnordNotEqual: return a.real != b.real;
    case FOrdLessThan: return a.real < b.real;
    case FOrdLessThanEqual: return a.real <= b.real;
    case FOrdGreaterThan: return a.real > b.real;
    case FOrdGreaterThanEqual: return a.real >= b.real;
    default: return std::nullopt;
      // clang-format on
  }
}

Value RealConstant(Module& module, Type type, double real) {
  if (module[type].bits == 64) {
    return std::isfinite(real) ? module.Scalar(type, std::bit_cast<uint64_t>(real)) : Value{};
  }
  const auto single = static_cast<float>(real);
  return std::isfinite(single) ? module.Float(single) : Value{};
}

Value FoldLane(Module& module, Op op, Type type, std::span<const Value> args, uint32_t lane) {
  std::array<Number, 3> numbers;
  bool has_nan = false;
  for (size_t index = 0; index < args.size(); ++index) {
    const std::optional<Number> number = NumberIn(module, args[index], lane);
    if (!number) return {};
    numbers[index] = *number;
    has_nan |= module[module.types.Lane(module.TypeOf(args[index]))].is_float() &&
               std::isnan(number->real);
  }
  if (op == Op::Bitcast) return module.Scalar(type, numbers[0].bits);
  if (op == Op::Select) return module.Scalar(type, numbers[numbers[0].bits != 0 ? 1 : 2].bits);
  if (has_nan) return {};
  if (module[type].is_float()) return RealConstant(module, type, EvaluateReal(op, numbers));
  const std::optional<uint64_t> bits = EvaluateBits(op, numbers, module[type].bits);
  return bits ? module.Scalar(type, *bits) : Value{};
}

// Dot, Length, Normalize, Any and All, which read across lanes.
Value FoldReduction(Module& module, Op op, Type type, std::span<const Value> args) {
  const uint32_t count = module.types.LaneCount(module.TypeOf(args[0]));
  std::vector<double> reals;
  double sum = 0;
  uint64_t trues = 0;
  for (uint32_t lane = 0; lane < count; ++lane) {
    const std::optional<Number> left = NumberIn(module, args.front(), lane);
    const std::optional<Number> right = NumberIn(module, args.back(), lane);
    if (!left || !right) return {};
    reals.push_back(left->real);
    sum += left->real * right->real;
    trues += left->bits;
  }
  if (op == Op::Any || op == Op::All)
    return module.Bool(op == Op::Any ? trues > 0 : trues == count);
  if (op != Op::Normalize) return RealConstant(module, type, op == Op::Dot ? sum : std::sqrt(sum));
  std::vector<Value> lanes;
  for (const double real : reals) {
    lanes.push_back(RealConstant(module, module.types.Lane(type), real / std::sqrt(sum)));
    if (!lanes.back()) return {};
  }
  return count == 1 ? lanes[0] : module.Intern(Op::ConstantComposite, type, lanes);
}

Value SplatLane(const Module& module, Value value) {
  const Instruction& constant = module[value];
  if (constant.op != Op::ConstantComposite) return value;
  const bool is_splat =
      std::ranges::count(constant.args, constant.args[0]) == std::ssize(constant.args);
  return is_splat && module[constant.type].is_vector() ? constant.args[0] : Value{};
}

}  // namespace

bool HasFloatControls(const Module& module) {
  return std::ranges::any_of(module.modes, [](const Mode& mode) {
    return mode.kind >= ExecutionMode::DenormPreserve &&
           mode.kind <= ExecutionMode::RoundingModeRTZ;
  });
}

Value FoldConstants(Module& module, const Instruction& operation, std::span<const Value> args) {
  const auto is_constant = [&](Value arg) { return Is(module[arg].op, kConstant); };
  if (args.empty() || args.size() > 3 || !std::ranges::all_of(args, is_constant)) return {};
  const Op op = operation.op;
  const Type lane_type = module.types.Lane(operation.type);
  const TypeInfo& lane_info = module[lane_type];
  if (!lane_info.is_bool() && (!lane_info.is_scalar() || lane_info.bits < 32)) return {};
  const bool is_precise = (operation.flags & (kPrecise | kInvariant)) != 0;
  if (lane_info.is_float() && ((is_precise && !IsExact(op)) || HasFloatControls(module))) {
    return {};
  }
  if (op == Op::Dot || op == Op::Length || op == Op::Normalize || op == Op::Any || op == Op::All) {
    return FoldReduction(module, op, operation.type, args);
  }
  const uint32_t count = module.types.LaneCount(operation.type);
  const bool keeps_lanes =
      op == Op::Bitcast && module.types.LaneCount(module.TypeOf(args[0])) == count;
  if (!Is(op, kPure | kLanewise) && !keeps_lanes) return {};
  std::array<Value, 4> lanes;
  for (uint32_t lane = 0; lane < count; ++lane) {
    lanes[lane] = FoldLane(module, op, lane_type, args, lane);
    if (!lanes[lane]) return {};
  }
  return count == 1 ? lanes[0]
                    : module.Intern(Op::ConstantComposite, operation.type, {lanes.data(), count});
}

std::optional<double> FloatSplatOf(const Module& module, Value value) {
  const Value lane = SplatLane(module, value);
  if (module[lane].op != Op::Constant || !module[module.TypeOf(lane)].is_float())
    return std::nullopt;
  const std::optional<Number> number = NumberIn(module, lane, 0);
  return number ? std::optional(number->real) : std::nullopt;
}

std::optional<uint64_t> BitsSplatOf(const Module& module, Value value) {
  return module.BitsOf(SplatLane(module, value));
}

}  // namespace glsl_link::ir
