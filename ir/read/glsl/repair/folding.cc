#include "ir/read/glsl/repair/folding.h"

#include <algorithm>
#include <bit>
#include <cfloat>
#include <cmath>
#include <cstdint>
#include <optional>
#include <vector>

namespace glsl_link::ir::glsl {
namespace {

using namespace glslang;

// A double holds every 32-bit integer, so it serves for the scalars of each type folded here.
using Scalars = std::vector<double>;

uint32_t WordOf(double integer) { return static_cast<uint32_t>(std::llrint(integer)); }

std::optional<Scalars> ScalarsOf(const TIntermNode& node) {
  const TIntermConstantUnion* constant = node.getAsConstantUnion();
  if (constant == nullptr) return std::nullopt;
  const TBasicType type = constant->getBasicType();
  if (type != EbtFloat && type != EbtDouble && type != EbtInt && type != EbtUint)
    return std::nullopt;
  Scalars scalars(constant->getConstArray().size());
  for (size_t index = 0; index < scalars.size(); ++index) {
    const TConstUnion& value = constant->getConstArray()[index];
    scalars[index] = type == EbtInt    ? value.getIConst()
                     : type == EbtUint ? 1.0 * value.getUConst()
                                       : value.getDConst();
  }
  return scalars;
}

uint32_t ToHalf(double value) {
  const uint32_t sign = std::signbit(value) ? 0x8000 : 0;
  if (std::isnan(value)) return 0x7E00;
  const double size = std::min(std::abs(value), 65536.0);
  const int exponent = std::max(size == 0 ? -14 : std::ilogb(size), -14);
  return sign | (((exponent + 14) << 10) + WordOf(std::nearbyint(std::ldexp(size, 10 - exponent))));
}

double FromHalf(uint32_t bits) {
  const int exponent = static_cast<int>(bits >> 10 & 31);
  const uint32_t fraction = bits & 1023;
  const double size = exponent == 31  ? (fraction == 0 ? INFINITY : NAN)
                      : exponent == 0 ? std::ldexp(fraction, -24)
                                      : std::ldexp(fraction + 1024, exponent - 25);
  return (bits & 0x8000) != 0 ? -size : size;
}

uint32_t PackNormalized(const Scalars& lanes, bool is_signed) {
  const size_t bits = 32 / lanes.size();
  const uint32_t mask = (1U << bits) - 1;
  uint32_t word = 0;
  for (size_t lane = 0; lane < lanes.size(); ++lane) {
    const double clamped = std::fmin(std::fmax(lanes[lane], is_signed ? -1 : 0), 1);
    word |= (WordOf(std::nearbyint(clamped * (is_signed ? mask >> 1 : mask))) & mask)
            << lane * bits;
  }
  return word;
}

double UnpackNormalized(uint32_t word, size_t bits, size_t lane, bool is_signed) {
  const uint32_t mask = (1U << bits) - 1;
  const double field = word >> lane * bits & mask;
  const double largest = is_signed ? mask >> 1 : mask;
  return std::max((field > largest ? field - mask - 1 : field) / largest, -1.0);
}

// Of the matrix without one column and one row.
double Cofactor(const Scalars& matrix, size_t size, size_t column, size_t row);

double Determinant(const Scalars& matrix, size_t size) {
  double sum = size == 0 ? 1 : 0;
  for (size_t row = 0; row < size; ++row) sum += matrix[row] * Cofactor(matrix, size, 0, row);
  return sum;
}

double Cofactor(const Scalars& matrix, size_t size, size_t column, size_t row) {
  Scalars rest;
  for (size_t index = 0; index < matrix.size(); ++index) {
    if (index / size != column && index % size != row) rest.push_back(matrix[index]);
  }
  return ((column + row) % 2 == 0 ? 1 : -1) * Determinant(rest, size - 1);
}

// Undefined ranges give the bits that are there.
uint32_t FieldMask(double offset, double bits) {
  const auto shift = [](double count) {
    return uint64_t{1} << static_cast<int>(std::clamp(count, 0.0, 32.0));
  };
  return static_cast<uint32_t>((shift(bits) - 1) * shift(offset));
}

double ExtractField(uint32_t word, double offset, double bits, bool is_signed) {
  const uint32_t mask = FieldMask(offset, bits);
  if (mask == 0) return 0;
  const double field = (word & mask) >> std::countr_zero(mask);
  const double range = std::ldexp(1, std::popcount(mask));
  return is_signed && field >= range / 2 ? field - range : field;
}

uint32_t ReverseBits(uint32_t word) {
  uint32_t reversed = 0;
  for (int bit = 0; bit < 32; ++bit) reversed |= (word >> bit & 1) << (31 - bit);
  return reversed;
}

// One scalar of the result.
std::optional<double> FoldScalar(TOperator op, const TType& type,
                                 const std::vector<Scalars>& arguments, size_t index) {
  const auto argument = [&](size_t which) {
    return arguments[which][index % arguments[which].size()];
  };
  const Scalars& first = arguments[0];
  const double x = argument(0);
  const size_t rows = type.getMatrixRows();
  // clang-format off
  switch (op) {
    case EOpSinh: return std::sinh(x);
    case EOpCosh: return std::cosh(x);
    case EOpTanh: return std::tanh(x);
    case EOpAsinh: return std::asinh(x);
    case EOpAcosh: return std::acosh(x);
    case EOpAtanh: return std::atanh(x);
    case EOpFma: return std::fma(x, argument(1), argument(2));
    case EOpMin3: return std::min({x, argument(1), argument(2)});
    case EOpMax3: return std::max({x, argument(1), argument(2)});
    case EOpMid3: return std::clamp(x, std::min(argument(1), argument(2)), std::max(argument(1), argument(2)));
    case EOpLdexp: {
      const double scaled = std::ldexp(x, static_cast<int>(WordOf(argument(1))));
      const bool flushes = type.getBasicType() == EbtFloat && std::abs(scaled) < FLT_MIN;
      return flushes ? std::copysign(0, x) : scaled;
    }
    case EOpMul: return x * argument(1);  // matrixCompMult
    case EOpTranspose: return first[index % rows * type.getMatrixCols() + index / rows];
    case EOpDeterminant: return Determinant(first, std::lround(std::sqrt(first.size())));
    case EOpMatrixInverse:
      return Cofactor(first, rows, index % rows, index / rows) / Determinant(first, rows);
    case EOpFloatBitsToInt:
    case EOpFloatBitsToUint: return std::bit_cast<uint32_t>(static_cast<float>(x));
    case EOpIntBitsToFloat:
    case EOpUintBitsToFloat: return std::bit_cast<float>(WordOf(x));
    case EOpBitCount: return std::popcount(WordOf(x));
    case EOpFindLSB: return x == 0 ? -1 : std::countr_zero(WordOf(x));
    case EOpFindMSB: return 31 - std::countl_zero(x < 0 ? ~WordOf(x) : WordOf(x));
    case EOpBitFieldReverse: return ReverseBits(WordOf(x));
    case EOpBitfieldExtract:
      return ExtractField(WordOf(x), argument(1), argument(2), type.getBasicType() == EbtInt);
    case EOpBitfieldInsert: {
      const uint32_t mask = FieldMask(argument(2), argument(3));
      return (WordOf(x) & ~mask) | (WordOf(argument(1)) << (std::countr_zero(mask) & 31) & mask);
    }
    case EOpPackUnorm2x16: case EOpPackUnorm4x8: return PackNormalized(first, false);
    case EOpPackSnorm2x16: case EOpPackSnorm4x8: return PackNormalized(first, true);
    case EOpUnpackUnorm2x16: case EOpUnpackUnorm4x8:
      return UnpackNormalized(WordOf(x), 32 / type.getVectorSize(), index, false);
    case EOpUnpackSnorm2x16: case EOpUnpackSnorm4x8:
      return UnpackNormalized(WordOf(x), 32 / type.getVectorSize(), index, true);
    case EOpPackHalf2x16: return ToHalf(first[0]) | ToHalf(first[1]) << 16;
    case EOpUnpackHalf2x16: return FromHalf(WordOf(x) >> 16 * index & 0xFFFF);
    case EOpPackDouble2x32:
      return std::bit_cast<double>(WordOf(first[0]) | uint64_t{WordOf(first[1])} << 32);
    case EOpUnpackDouble2x32: return static_cast<uint32_t>(std::bit_cast<uint64_t>(x) >> 32 * index);
    default: return std::nullopt;
  }
  // clang-format on
}

TConstUnion MakeInteger(TBasicType type, uint64_t bits) {
  TConstUnion value;
  // clang-format off
  switch (type) {
    case EbtInt8: value.setI8Const(static_cast<int8_t>(bits)); break;
    case EbtUint8: value.setU8Const(bits); break;
    case EbtInt16: value.setI16Const(static_cast<int16_t>(bits)); break;
    case EbtUint16: value.setU16Const(bits); break;
    case EbtInt: value.setIConst(static_cast<int32_t>(bits)); break;
    case EbtUint: value.setUConst(bits); break;
    case EbtInt64: value.setI64Const(static_cast<int64_t>(bits)); break;
    default: value.setU64Const(bits); break;
  }
  // clang-format on
  return value;
}

// Extended by its sign, if it has one.
uint64_t BitsOfInteger(const TConstUnion& value) {
  // clang-format off
  switch (value.getType()) {
    case EbtInt8: return int64_t{value.getI8Const()};
    case EbtUint8: return value.getU8Const();
    case EbtInt16: return value.getI16Const();
    case EbtUint16: return value.getU16Const();
    case EbtInt: return value.getIConst();
    case EbtUint: return value.getUConst();
    default: return value.getU64Const();
  }
  // clang-format on
}

// A lane of a constant operand, converted to `type`. A scalar stands for every lane.
uint64_t IntegerAt(const TIntermNode& operand, int lane, TBasicType type) {
  const TConstUnionArray& values = operand.getAsConstantUnion()->getConstArray();
  return BitsOfInteger(MakeInteger(type, BitsOfInteger(values[lane % values.size()])));
}

// `mix` of integers or of bools, which chooses lanes.
TIntermTyped* FoldChoice(TIntermAggregate& call, const TIntermediate& tree) {
  const auto values_of = [&](size_t argument) -> const TConstUnionArray& {
    return call.getSequence()[argument]->getAsConstantUnion()->getConstArray();
  };
  TConstUnionArray values(call.getVectorSize());
  for (int lane = 0; lane < values.size(); ++lane)
    values[lane] = values_of(values_of(2)[lane].getBConst() ? 1 : 0)[lane];
  return tree.addConstantUnion(values, call.getType(), call.getLoc());
}

}  // namespace

TIntermTyped* FoldBuiltInCall(TIntermTyped* call, TIntermediate& tree) {
  const TIntermUnary* unary = call->getAsUnaryNode();
  TIntermAggregate* aggregate = call->getAsAggregate();
  if (unary == nullptr && aggregate == nullptr) return call;
  if (aggregate != nullptr && aggregate->getOp() == EOpMix && tree.areAllChildConst(aggregate))
    return FoldChoice(*aggregate, tree);
  std::vector<Scalars> arguments;
  for (size_t index = 0; index < (unary != nullptr ? 1 : aggregate->getSequence().size());
       ++index) {
    std::optional<Scalars> scalars = unary != nullptr ? ScalarsOf(*unary->getOperand())
                                                      : ScalarsOf(*aggregate->getSequence()[index]);
    if (!scalars || scalars->empty()) return call;
    arguments.push_back(std::move(*scalars));
  }
  if (arguments.empty() || call->isArray() || call->isStruct()) return call;

  const TType& type = call->getType();
  TConstUnionArray values(type.computeNumComponents());
  for (int index = 0; index < values.size(); ++index) {
    const std::optional<double> scalar =
        FoldScalar(call->getAsOperator()->getOp(), type, arguments, index);
    // A constant would not keep the bits of a NaN.
    if (!scalar || std::isnan(*scalar)) return call;
    values[index].setDConst(*scalar);
    if (isTypeInt(type.getBasicType()))
      values[index] = MakeInteger(type.getBasicType(), WordOf(*scalar));
  }
  return values.empty() ? call : tree.addConstantUnion(values, type, call->getLoc());
}

void CorrectIntegerCall(std::string_view name, const TIntermNode& argument, TIntermTyped& result) {
  const TIntermConstantUnion* constant = result.getAsConstantUnion();
  if (constant == nullptr || !isTypeSignedInt(result.getBasicType()) ||
      (name != "abs" && name != "sign")) {
    return;
  }
  TConstUnionArray values = constant->getConstArray();  // It shares the node's storage.
  for (int index = 0; index < values.size(); ++index) {
    const uint64_t bits = IntegerAt(argument, index, result.getBasicType());
    const int64_t sign = std::clamp<int64_t>(static_cast<int64_t>(bits), -1, 1);
    values[index] = MakeInteger(result.getBasicType(), name == "abs" ? bits * sign : sign);
  }
}

TIntermTyped* CorrectBinaryConstant(TOperator op, const TIntermTyped& left,
                                    const TIntermTyped& right, TIntermTyped* result,
                                    const TIntermediate& tree) {
  TConstUnionArray values = result->getAsConstantUnion()->getConstArray();
  if (op == EOpEqual || op == EOpNotEqual)
    return tree.addConstantUnion(TConstUnionArray(values, 0, 1), result->getType(),
                                 result->getLoc());
  const TBasicType type = result->getBasicType();
  for (int index = 0; op == EOpMod && index < values.size(); ++index) {
    const uint64_t dividend = IntegerAt(left, index, type);
    const uint64_t divisor = IntegerAt(right, index, type);
    if (divisor == 0) continue;
    const auto signed_divisor = static_cast<int64_t>(divisor);
    values[index] =
        MakeInteger(type, !isTypeSignedInt(type) ? dividend % divisor
                          : signed_divisor == -1 ? 0
                                                 : static_cast<int64_t>(dividend) % signed_divisor);
  }
  return result;
}

double RoundToHalf(double value) { return FromHalf(ToHalf(value)); }

TIntermTyped* RoundToPrecision(TIntermTyped* node) {
  const TIntermConstantUnion* constant = node->getAsConstantUnion();
  const TBasicType type = node->getBasicType();
  if (constant == nullptr || (type != EbtFloat && type != EbtFloat16)) return node;
  TConstUnionArray values = constant->getConstArray();  // It shares the node's storage.
  for (int index = 0; index < values.size(); ++index) {
    if (values[index].getType() != EbtDouble) continue;
    const double value = values[index].getDConst();
    values[index].setDConst(type == EbtFloat ? static_cast<float>(value) : RoundToHalf(value));
  }
  return node;
}

}  // namespace glsl_link::ir::glsl
