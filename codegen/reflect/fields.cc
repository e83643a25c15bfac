#include "codegen/reflect/fields.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "ir/interface.h"

namespace glsl_link::codegen {
namespace {

using namespace ir;
using Kind = DeclaredType::Kind;

double HalfToDouble(uint64_t bits) {
  const int exponent = static_cast<int>(bits >> 10 & 0x1f);
  const auto fraction = static_cast<double>(bits & 0x3ff);
  const double magnitude =
      exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(fraction + 1024, exponent - 25);
  return (bits & 0x8000) != 0 ? -magnitude : magnitude;
}

Number NumberFromBits(Kind kind, int width, uint64_t bits) {
  const int spare = 64 - width;
  if (kind == Kind::kBool) return bits != 0;
  if (kind == Kind::kInt) return static_cast<int64_t>(bits << spare) >> spare;
  if (kind == Kind::kUint) return bits << spare >> spare;
  if (width == 64) return std::bit_cast<double>(bits);
  if (width == 16) return HalfToDouble(bits);
  return double{std::bit_cast<float>(static_cast<uint32_t>(bits))};
}

void AppendNumbers(const DeclaredType& type, const std::vector<uint64_t>& bits,
                   std::vector<Number>& numbers) {
  uint64_t count = uint64_t{type.rows} * type.columns;
  for (const uint32_t dimension : type.dimensions) count *= dimension;
  for (; count > 0 && numbers.size() < bits.size(); --count) {
    for (const Member& member : type.members) AppendNumbers(member.type, bits, numbers);
    if (type.members.empty()) {
      numbers.push_back(NumberFromBits(type.kind, type.bits, bits[numbers.size()]));
    }
  }
}

uint32_t ElementSize(const Field& field) {
  if (field.matrix_stride != 0) {
    return field.matrix_stride * (field.row_major ? field.rows : field.columns);
  }
  uint32_t size = field.bits / 8 * field.rows * field.columns;
  for (const Field& member : field.members) {
    size = std::max(size, member.offset.value_or(size) + member.size);
  }
  return size;
}

uint32_t FieldSize(const Field& field) {
  if (!field.array_strides.empty()) return field.array_strides[0] * field.dimensions[0];
  uint32_t size = ElementSize(field);
  for (const uint32_t dimension : field.dimensions) size *= dimension;
  return size;
}

}  // namespace

std::string ScalarName(const TypeInfo& scalar) {
  if (scalar.is_pointer()) return "reference";
  if (scalar.is_bool()) return "bool";
  if (scalar.is_float()) return "float";
  return scalar.is_signed ? "int" : "uint";
}

Field DescribeField(const Module& module, std::string name, Type type,
                    const Decorations& decorations) {
  Field field{.name = std::move(name), .offset = decorations.Get(Decoration::Offset)};
  for (; module[type].is_array(); type = module[type].element) {
    field.dimensions.push_back(DefaultLength(module, type));
    if (const auto stride = module[type].decorations.Get(Decoration::ArrayStride)) {
      field.array_strides.push_back(*stride);
    }
  }
  field.type = GlslName(module, type);
  if (module[type].is_matrix()) {
    field.columns = module[type].count;
    field.matrix_stride = decorations.Get(Decoration::MatrixStride).value_or(0);
    field.row_major = decorations.Has(Decoration::RowMajor);
    type = module[type].element;
  }
  if (module[type].is_struct()) {
    for (const StructMember& member : module[type].members) {
      field.members.push_back(DescribeField(module, member.name, member.type, member.decorations));
    }
  } else {
    const TypeInfo& lane = module[module.types.Lane(type)];
    field.rows = module.types.LaneCount(type);
    field.scalar = ScalarName(lane);
    field.bits = lane.is_pointer() ? 64 : lane.is_bool() ? 32 : lane.bits;
  }
  field.size = FieldSize(field);
  return field;
}

void RestoreBools(Field& field, const DeclaredType& declared) {
  if (declared.kind == Kind::kBool) {
    field.scalar = "bool";
    field.type = declared.name;
  }
  // The members are in the same order, less the opaque ones.
  auto next = field.members.begin();
  for (const Member& member : declared.members) {
    if (next != field.members.end() && next->name == member.name)
      RestoreBools(*next++, member.type);
  }
}

std::vector<Number> InitialValue(const Global& uniform) {
  std::vector<Number> numbers;
  AppendNumbers(uniform.type, uniform.initial_value, numbers);
  return numbers;
}

Number DefaultValue(const Module& module, Value specialization_constant) {
  const Instruction& constant = module[specialization_constant];
  const TypeInfo& type = module[constant.type];
  if (type.is_bool()) return constant.op == Op::SpecConstantTrue;
  uint64_t bits = constant.literals[0];
  if (type.bits == 64) bits |= uint64_t{constant.literals[1]} << 32;
  const Kind kind = type.is_float() ? Kind::kFloat : type.is_signed ? Kind::kInt : Kind::kUint;
  return NumberFromBits(kind, type.bits, bits);
}

}  // namespace glsl_link::codegen
