// Operations that treat each lane of a vector alone.
#include <algorithm>
#include <limits>

#include "codegen/rdna/scalarize/operations/translation.h"

namespace glsl_link::codegen::rdna {
namespace {

struct Comparison {
  ir::Op op;
  uint8_t condition;
  bool is_signed = false;
};

constexpr Comparison kComparisons[] = {
    {ir::Op::FOrdEqual, kEqual},
    {ir::Op::FOrdNotEqual, kNotEqual},
    {ir::Op::FOrdLessThan, kLess},
    {ir::Op::FOrdGreaterThan, kGreater},
    {ir::Op::FOrdLessThanEqual, kLessEqual},
    {ir::Op::FOrdGreaterThanEqual, kGreaterEqual},
    {ir::Op::FUnordEqual, kUnordered | kEqual},
    {ir::Op::FUnordNotEqual, kUnordered | kNotEqual},
    {ir::Op::FUnordLessThan, kUnordered | kLess},
    {ir::Op::FUnordGreaterThan, kUnordered | kGreater},
    {ir::Op::FUnordLessThanEqual, kUnordered | kLessEqual},
    {ir::Op::FUnordGreaterThanEqual, kUnordered | kGreaterEqual},
    {ir::Op::IEqual, kEqual},
    {ir::Op::INotEqual, kNotEqual},
    {ir::Op::ULessThan, kLess},
    {ir::Op::UGreaterThan, kGreater},
    {ir::Op::ULessThanEqual, kLessEqual},
    {ir::Op::UGreaterThanEqual, kGreaterEqual},
    {ir::Op::SLessThan, kLess, true},
    {ir::Op::SGreaterThan, kGreater, true},
    {ir::Op::SLessThanEqual, kLessEqual, true},
    {ir::Op::SGreaterThanEqual, kGreaterEqual, true},
};

// One lane of an operation. `bits` is the width of its first operand.
class LaneTranslator {
 public:
  LaneTranslator(Translation& stage, const ir::Instruction& instruction)
      : build_(stage.build),
        op_(instruction.op),
        operand_type_(stage.ScalarOf(stage.module.TypeOf(instruction.args[0]))),
        bits_(stage.BitsOf(instruction.args[0])),
        result_bits_(stage.BitsOf(instruction.type)),
        floats_(build_, bits_),
        unsigned_(build_, bits_),
        signed_(build_, bits_, true) {}

  std::optional<Number> Translate(std::span<const Number> args) const {
    const Comparison* comparison = std::ranges::find(kComparisons, op_, &Comparison::op);
    if (comparison != std::end(kComparisons)) {
      if (operand_type_.is_float()) return floats_.Compare(comparison->condition, args[0], args[1]);
      return (comparison->is_signed ? signed_ : unsigned_)
          .Compare(comparison->condition, args[0], args[1]);
    }
    if (operand_type_.is_bool()) return OnBooleans(args[0].low, args.back().low);
    if (const std::optional<Number> converted = Convert(args[0])) return converted;
    if (operand_type_.is_float()) return OnFloats(args);
    const std::optional<Number> result = OnIntegers(args);
    return result ? result : OnBits(args);
  }

 private:
  using enum ir::Op;

  std::optional<Number> OnBooleans(Operand a, Operand b) const {
    switch (op_) {
      case LogicalAnd:
        return build_.And(a, b);
      case LogicalOr:
        return build_.Or(a, b);
      case LogicalNot:
        return build_.Not(a);
      case LogicalNotEqual:
        return build_(Opcode::s_xor_b64, {a, b});
      case LogicalEqual:
        return build_(Opcode::s_xor_b64, {a, build_.Not(b)});
      default:
        return std::nullopt;
    }
  }

  std::optional<Number> Convert(Number a) const {
    switch (op_) {
      case ConvertFToU:
      case ConvertFToS:
        return floats_.ToInteger(a, result_bits_, op_ == ConvertFToS);
      case ConvertUToF:
      case ConvertSToF:
        return Floats(build_, result_bits_).FromInteger(a, bits_, op_ == ConvertSToF);
      case FConvert:
        if (!operand_type_.is_float())
          return std::nullopt;  // glslang emits this for some constructors.
        return floats_.Resize(a, result_bits_);
      case SConvert:
        return signed_.Resize(a, result_bits_);
      case UConvert:
      case ConvertPtrToU:
      case ConvertUToPtr:
        return unsigned_.Resize(a, result_bits_);
      case QuantizeToF16: {
        const Number rounded = Floats(build_, 16).Resize(floats_.Resize(a, 16), 32);
        const Operand is_denormal =
            floats_.Compare(kLess, floats_.Abs(rounded), floats_.Of(0x1p-14));
        return Choose(build_, is_denormal, floats_.Of(0), rounded);
      }
      default:
        return std::nullopt;
    }
  }

  std::optional<Number> OnFloats(std::span<const Number> args) const {
    const Number a = args[0];
    const Number b = args.back();
    switch (op_) {
      case FAdd:
        return floats_.Add(a, b);
      case FSub:
        return floats_.Subtract(a, b);
      case FMul:
      case VectorTimesScalar:
      case MatrixTimesScalar:
        return floats_.Multiply(a, b);
      case FDiv:
        return floats_.Divide(a, b);
      case FNegate:
        return floats_.Negate(a);
      case FMod:
      case FRem: {
        const Opcode round = op_ == FMod ? Opcode::v_floor_f32 : Opcode::v_trunc_f32;
        const Number times = floats_.Apply(round, {floats_.Divide(a, b)});
        return floats_.MultiplyAdd(floats_.Negate(b), times, a);
      }
      case IsNan:
        return floats_.Compare(kUnordered, a, a);
      case IsInf: {
        const Number magnitude = floats_.Abs(a);
        return floats_.Compare(kEqual, magnitude,
                               floats_.Of(std::numeric_limits<double>::infinity()));
      }
      default:
        return TranslateFunction(floats_, op_, args);
    }
  }

  std::optional<Number> OnIntegers(std::span<const Number> args) const {
    const Number a = args[0];
    const Number b = args[args.size() > 1 ? 1 : 0];
    switch (op_) {
      case IAdd:
        return unsigned_.Add(a, b);
      case ISub:
        return unsigned_.Subtract(a, b);
      case IMul:
        return unsigned_.Multiply(a, b);
      case SNegate:
        return unsigned_.Negate(a);
      case UDiv:
      case SDiv:
        return (op_ == SDiv ? signed_ : unsigned_).Divide(a, b);
      case UMod:
      case SRem:
        return (op_ == SRem ? signed_ : unsigned_).Remainder(a, b);
      case SMod:
        return signed_.Modulo(a, b);
      case UMin:
      case SMin:
        return (op_ == SMin ? signed_ : unsigned_).Min(a, b);
      case UMax:
      case SMax:
        return (op_ == SMax ? signed_ : unsigned_).Max(a, b);
      case UClamp:
        return unsigned_.Min(unsigned_.Max(a, b), args[2]);
      case SClamp:
        return signed_.Min(signed_.Max(a, b), args[2]);
      case SAbs:
        return signed_.Abs(a);
      case SSign:
        return signed_.Min(signed_.Max(a, signed_.Of(~uint64_t{0})), signed_.Of(1));
      default:
        return std::nullopt;
    }
  }

  Number AsResult(Operand dword) const {
    return Integers(build_, 32, true).Resize(dword, result_bits_);
  }

  std::optional<Number> OnBits(std::span<const Number> args) const {
    const Number a = args[0];
    const Number b = args.back();
    switch (op_) {
      case BitwiseAnd:
        return unsigned_.Bitwise(Opcode::v_and_b32, a, b);
      case BitwiseOr:
        return unsigned_.Bitwise(Opcode::v_or_b32, a, b);
      case BitwiseXor:
        return unsigned_.Bitwise(Opcode::v_xor_b32, a, b);
      case Not:
        return unsigned_.Bitwise(Opcode::v_xor_b32, a, unsigned_.Of(~uint64_t{0}));
      case ShiftLeftLogical:
        return unsigned_.ShiftLeft(a, b.low);
      case ShiftRightLogical:
      case ShiftRightArithmetic:
        return (op_ == ShiftRightArithmetic ? signed_ : unsigned_).ShiftRight(a, b.low);
      case BitCount:
        return AsResult(unsigned_.CountBits(a));
      case FindILsb:
        return AsResult(unsigned_.LowestBit(a));
      case FindUMsb:
      case FindSMsb:
        return AsResult((op_ == FindSMsb ? signed_ : unsigned_).HighestBit(a));
      default:
        // GLSL has the others for 32 bits only.
        return bits_ == 32 ? OnFields(args) : std::nullopt;
    }
  }

  // The hardware takes a field's width modulo 32.
  std::optional<Number> OnFields(std::span<const Number> args) const {
    const Operand a = args[0].low;
    const Operand count = args.back().low;
    const auto is_whole = [&] { return build_.Compare(kGreaterEqual, count, Immediate(32)); };
    switch (op_) {
      case BitFieldUExtract:
      case BitFieldSExtract: {
        const Opcode extract = op_ == BitFieldSExtract ? Opcode::v_bfe_i32 : Opcode::v_bfe_u32;
        const Operand field = build_(extract, {a, args[1].low, count});
        return build_.Select(is_whole(), a, field);
      }
      case BitFieldInsert: {
        const Operand ones = build_.Subtract(build_.ShiftLeft(Immediate(1), count), Immediate(1));
        const Operand merged = build_(
            Opcode::v_bfi_b32,
            {build_.ShiftLeft(ones, args[2].low), build_.ShiftLeft(args[1].low, args[2].low), a});
        return build_.Select(is_whole(), args[1].low, merged);
      }
      case BitReverse:
        return build_(Opcode::v_bfrev_b32, {a});
      default:
        return std::nullopt;
    }
  }

  Builder& build_;
  ir::Op op_;
  const ir::TypeInfo& operand_type_;
  uint32_t bits_;
  uint32_t result_bits_;
  Floats floats_;
  Integers unsigned_;
  Integers signed_;
};

}  // namespace

std::optional<Numbers> TranslateLanewise(Translation& stage, const ir::Instruction& instruction) {
  const ir::Op op = instruction.op;
  const bool is_lanewise = ir::Is(op, ir::kLanewise) || op == ir::Op::MatrixTimesScalar ||
                           op == ir::Op::ConvertPtrToU || op == ir::Op::ConvertUToPtr;
  if (!is_lanewise || ir::Is(op, ir::kDerivative)) return std::nullopt;
  const size_t arg_count = instruction.args.size();
  std::span<const Number> args[4];
  for (size_t index = 0; index < arg_count; ++index) args[index] = stage[instruction.args[index]];
  const LaneTranslator translator(stage, instruction);
  Numbers result(stage.ScalarCount(instruction.type));
  for (size_t lane = 0; lane < result.size(); ++lane) {
    Number lanes[4];
    for (size_t index = 0; index < arg_count; ++index)
      lanes[index] = args[index][lane % args[index].size()];
    if (op == ir::Op::Ldexp)
      lanes[1] =
          Integers(stage.build, stage.BitsOf(instruction.args[1]), true).Resize(lanes[1], 32);
    const std::optional<Number> translated = translator.Translate({lanes, arg_count});
    if (!translated) return std::nullopt;
    result[lane] = *translated;
  }
  return result;
}

}  // namespace glsl_link::codegen::rdna
