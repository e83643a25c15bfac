// Operations on whole vectors and matrices, and those with two results.
#include "codegen/rdna/scalarize/operations/memory.h"
#include "codegen/rdna/scalarize/operations/translation.h"

namespace glsl_link::codegen::rdna {
namespace {

// Matrices lie column after column.
class LinearAlgebra {
 public:
  explicit LinearAlgebra(const Floats& floats) : floats_(floats) {}

  static Numbers Transposed(const Numbers& matrix, size_t rows) {
    Numbers result;
    for (size_t row = 0; row < rows; ++row) {
      for (size_t at = row; at < matrix.size(); at += rows) result.push_back(matrix[at]);
    }
    return result;
  }

  // `inner` is the length of a's rows and of b's columns.
  Numbers Product(const Numbers& a, const Numbers& b, size_t inner) const {
    const Numbers rows = Transposed(a, a.size() / inner);
    Numbers result;
    for (size_t column = 0; column < b.size(); column += inner) {
      for (size_t row = 0; row < rows.size(); row += inner) {
        result.push_back(
            floats_.Dot(std::span(rows).subspan(row, inner), std::span(b).subspan(column, inner)));
      }
    }
    return result;
  }

  // Of what is left in the rows and columns that the masks name. The builder finds the shared ones.
  Number Minor(const Numbers& matrix, uint32_t size, uint32_t rows, uint32_t columns) const {
    const uint32_t column = std::countr_zero(columns);
    Number sum;
    bool negative = false;
    for (uint32_t rest = rows; rest != 0; rest &= rest - 1, negative = !negative) {
      const uint32_t row = std::countr_zero(rest);
      Number entry = matrix[column * size + row];
      if (std::has_single_bit(rows)) return entry;
      if (negative) entry = floats_.Negate(entry);
      const Number minor = Minor(matrix, size, rows & ~(1U << row), columns & (columns - 1));
      sum = sum.low ? floats_.MultiplyAdd(entry, minor, sum) : floats_.Multiply(entry, minor);
    }
    return sum;
  }

  Numbers Inverse(const Numbers& matrix, uint32_t size) const {
    const uint32_t all = (1U << size) - 1;
    const Number determinant = Minor(matrix, size, all, all);
    const Number scale = floats_.Divide(floats_.Of(1), determinant);
    Numbers result;
    for (uint32_t column = 0; column < size; ++column) {
      for (uint32_t row = 0; row < size; ++row) {
        const Number minor = Minor(matrix, size, all & ~(1U << column), all & ~(1U << row));
        result.push_back(
            floats_.Multiply(minor, (row + column) % 2 == 0 ? scale : floats_.Negate(scale)));
      }
    }
    return result;
  }

  Number Length(const Numbers& a) const {
    return a.size() == 1 ? floats_.Abs(a[0])
                         : floats_.Apply(Opcode::v_sqrt_f32, {floats_.Dot(a, a)});
  }

  Numbers Difference(Numbers a, const Numbers& b) const {
    for (size_t lane = 0; lane < a.size(); ++lane) a[lane] = floats_.Subtract(a[lane], b[lane]);
    return a;
  }

  Numbers Scaled(Numbers a, Number factor) const {
    for (Number& lane : a) lane = floats_.Multiply(lane, factor);
    return a;
  }

  // a + b * factor
  Numbers AddScaled(Numbers a, const Numbers& b, Number factor) const {
    for (size_t lane = 0; lane < a.size(); ++lane)
      a[lane] = floats_.MultiplyAdd(b[lane], factor, a[lane]);
    return a;
  }

  Numbers Cross(const Numbers& a, const Numbers& b) const {
    Numbers result;
    for (size_t lane = 0; lane < 3; ++lane) {
      const size_t next = (lane + 1) % 3;
      const size_t last = (lane + 2) % 3;
      result.push_back(floats_.MultiplyAdd(a[next], b[last],
                                           floats_.Negate(floats_.Multiply(a[last], b[next]))));
    }
    return result;
  }

  Numbers FaceForward(const Numbers& normal, const Numbers& incident,
                      const Numbers& reference) const {
    const Number zero = floats_.Of(0);
    const Operand faces = floats_.Compare(kLess, floats_.Dot(reference, incident), zero);
    const Number one = floats_.Of(1);
    return Scaled(normal, Choose(floats_.build(), faces, one, floats_.Of(-1)));
  }

  Numbers Refract(const Numbers& incident, const Numbers& normal, Number eta) const {
    const Number one = floats_.Of(1);
    const Number zero = floats_.Of(0);
    const Number cosine = floats_.Dot(normal, incident);
    const Number sine_squared = floats_.MultiplyAdd(floats_.Negate(cosine), cosine, one);
    const Number k =
        floats_.MultiplyAdd(floats_.Negate(floats_.Multiply(eta, eta)), sine_squared, one);
    const Number bend = floats_.MultiplyAdd(eta, cosine, floats_.Apply(Opcode::v_sqrt_f32, {k}));
    Numbers result = Scaled(incident, eta);
    result = AddScaled(result, normal, floats_.Negate(bend));
    const Operand is_reflected = floats_.Compare(kLess, k, zero);
    for (Number& lane : result) lane = Choose(floats_.build(), is_reflected, zero, lane);
    return result;
  }

 private:
  Floats floats_;
};

struct NormalizedFormat {
  ir::Op pack;
  ir::Op unpack;
  uint32_t bits;
  bool is_signed;

  double largest() const { return (1U << (is_signed ? bits - 1 : bits)) - 1; }
};

constexpr NormalizedFormat kNormalizedFormats[] = {
    {ir::Op::PackSnorm4x8, ir::Op::UnpackSnorm4x8, 8, true},
    {ir::Op::PackUnorm4x8, ir::Op::UnpackUnorm4x8, 8, false},
    {ir::Op::PackSnorm2x16, ir::Op::UnpackSnorm2x16, 16, true},
    {ir::Op::PackUnorm2x16, ir::Op::UnpackUnorm2x16, 16, false},
};

Operand PackFields(Builder& build, const Numbers& fields) {
  const uint32_t bits = 32 / fields.size();
  Operand packed = Immediate(0);
  for (uint32_t lane = 0; lane < fields.size(); ++lane) {
    const Operand field = Integers(build, 32).Resize(fields[lane], bits).low;
    packed = build.BitOr(packed, build.ShiftLeft(field, Immediate(lane * bits)));
  }
  return packed;
}

std::optional<Numbers> TranslatePacking(Builder& build, ir::Op op, Numbers lanes) {
  const Floats floats(build, 32);
  const Floats halves(build, 16);
  const Operand packed = lanes[0].low;
  if (op == ir::Op::PackHalf2x16) {
    return Numbers{PackFields(build, {floats.Resize(lanes[0], 16), floats.Resize(lanes[1], 16)})};
  }
  if (op == ir::Op::UnpackHalf2x16) {
    return Numbers{halves.Resize(packed, 32),
                   halves.Resize(build.ShiftRight(packed, Immediate(16)), 32)};
  }
  for (const NormalizedFormat& format : kNormalizedFormats) {
    const Number lowest = floats.Of(format.is_signed ? -1 : 0);
    if (op == format.pack) {
      for (Number& lane : lanes) {
        lane =
            floats.Multiply(floats.Clamp(lane, lowest, floats.Of(1)), floats.Of(format.largest()));
        lane = floats.ToInteger(floats.Apply(Opcode::v_rndne_f32, {lane}), 32, true);
      }
      return Numbers{PackFields(build, lanes)};
    }
    if (op != format.unpack) continue;
    lanes.clear();
    for (uint32_t bit = 0; bit < 32; bit += format.bits) {
      const Number field =
          floats.FromInteger(build.Field(packed, bit, format.bits), format.bits, format.is_signed);
      lanes.push_back(floats.Multiply(field, floats.Of(1 / format.largest())));
      if (format.is_signed) lanes.back() = floats.Apply(Opcode::v_max_f32, {lanes.back(), lowest});
    }
    return lanes;
  }
  return std::nullopt;
}

// One lane of each result.
std::optional<std::pair<Number, Number>> TwoResults(Builder& build, ir::Op op, uint32_t bits,
                                                    Number a, Number b) {
  using enum ir::Op;
  const Floats floats(build, bits);
  const Integers integers(build, bits);
  const auto as_integer = [&](Operand mask) {
    return Choose(build, mask, integers.Of(1), integers.Of(0));
  };
  switch (op) {
    case Modf:
    case ModfStruct: {
      const Number whole = floats.Apply(Opcode::v_trunc_f32, {a});
      return {{floats.Subtract(a, whole), whole}};
    }
    case Frexp:
    case FrexpStruct:
      return {{floats.Apply(Opcode::v_frexp_mant_f32, {a}), floats.Exponent(a)}};
    case IAddCarry:
      return {{integers.Add(a, b), as_integer(integers.Compare(kLess, integers.Add(a, b), a))}};
    case ISubBorrow:
      return {{integers.Subtract(a, b), as_integer(integers.Compare(kLess, a, b))}};
    default:
      if (bits != 32) return std::nullopt;
      return {{integers.Multiply(a, b),
               build(op == SMulExtended ? Opcode::v_mul_hi_i32 : Opcode::v_mul_hi_u32,
                     {a.low, b.low})}};
  }
}

std::optional<Numbers> TranslatePair(Translation& stage, const ir::Instruction& instruction) {
  const std::span<const ir::Value> args = instruction.args;
  const bool stores = instruction.op == ir::Op::Modf || instruction.op == ir::Op::Frexp;
  const bool gives_exponent =
      instruction.op == ir::Op::Frexp || instruction.op == ir::Op::FrexpStruct;
  const ir::Type second_type =
      stores ? stage.module.PointeeOf(args[1]) : stage.module.types.Part(instruction.type, 1);
  Numbers first = stage[args[0]];
  Numbers second = stage[stores ? args[0] : args.back()];
  for (size_t lane = 0; lane < first.size(); ++lane) {
    const auto pair =
        TwoResults(stage.build, instruction.op, stage.BitsOf(args[0]), first[lane], second[lane]);
    if (!pair) return std::nullopt;
    first[lane] = pair->first;
    second[lane] =
        gives_exponent
            ? Integers(stage.build, 32, true).Resize(pair->second, stage.BitsOf(second_type))
            : pair->second;
  }
  if (stores) {
    Store(stage, PlaceOf(stage, args[1]), second);
  } else {
    first.insert(first.end(), second.begin(), second.end());
  }
  return first;
}

std::optional<Numbers> TranslateGeometry(Translation& stage, const ir::Instruction& instruction) {
  using enum ir::Op;
  const std::span<const ir::Value> args = instruction.args;
  const Floats floats(stage.build, stage.BitsOf(args[0]));
  const LinearAlgebra algebra(floats);
  const Numbers a = stage[args[0]];
  const uint32_t columns = stage.module[stage.module.TypeOf(args[0])].count;
  switch (instruction.op) {
    case Transpose:
      return LinearAlgebra::Transposed(a, a.size() / columns);
    case MatrixTimesVector:
    case MatrixTimesMatrix:
    case VectorTimesMatrix:
    case Dot:
      return algebra.Product(a, stage[args[1]], columns);
    case OuterProduct:
      return algebra.Product(a, stage[args[1]], 1);
    case Determinant:
      return Numbers{algebra.Minor(a, columns, (1U << columns) - 1, (1U << columns) - 1)};
    case MatrixInverse:
      return algebra.Inverse(a, columns);
    case Length:
      return Numbers{algebra.Length(a)};
    case Distance:
      return Numbers{algebra.Length(algebra.Difference(a, stage[args[1]]))};
    case Cross:
      return algebra.Cross(a, stage[args[1]]);
    case Normalize:
      return algebra.Scaled(a, floats.Apply(Opcode::v_rsq_f32, {floats.Dot(a, a)}));
    case FaceForward:
      return algebra.FaceForward(a, stage[args[1]], stage[args[2]]);
    case Reflect: {
      const Number cosine = floats.Dot(stage[args[1]], a);
      return algebra.AddScaled(a, stage[args[1]], floats.Multiply(cosine, floats.Of(-2)));
    }
    case Refract:
      return algebra.Refract(
          a, stage[args[1]],
          Floats(stage.build, stage.BitsOf(args[2])).Resize(stage[args[2]][0], floats.bits()));
    default:
      return TranslatePacking(stage.build, instruction.op, a);
  }
}

}  // namespace

std::optional<Numbers> TranslateAlgebra(Translation& stage, const ir::Instruction& instruction) {
  using enum ir::Op;
  const ir::Op op = instruction.op;
  if ((op >= IAddCarry && op <= SMulExtended) || op == Modf || op == ModfStruct || op == Frexp ||
      op == FrexpStruct) {
    return TranslatePair(stage, instruction);
  }
  if ((op >= VectorTimesMatrix && op <= Dot) || (op >= PackSnorm4x8 && op <= Refract) ||
      op == Transpose || op == Determinant || op == MatrixInverse) {
    return TranslateGeometry(stage, instruction);
  }
  return std::nullopt;
}

}  // namespace glsl_link::codegen::rdna
