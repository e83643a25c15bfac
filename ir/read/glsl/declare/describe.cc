#include "ir/read/glsl/declare/describe.h"

#include <algorithm>
#include <bit>
#include <cctype>

namespace glsl_link::ir::glsl {
namespace {

using namespace glslang;
using TypeKind = DeclaredType::Kind;

struct ScalarFacts {
  TypeKind kind;
  uint8_t bits;
  const char* name = "";
  const char* prefix = "";  // Of "vec" and "mat".
};

ScalarFacts FactsOf(TBasicType type) {
  // clang-format off
  switch (type) {
    case EbtVoid: return {TypeKind::kVoid, 32, "void"};
    case EbtBool: return {TypeKind::kBool, 32, "bool", "b"};
    case EbtFloat: return {TypeKind::kFloat, 32, "float"};
    case EbtDouble: return {TypeKind::kFloat, 64, "double", "d"};
    case EbtFloat16: return {TypeKind::kFloat, 16, "float16_t", "f16"};
    case EbtInt: return {TypeKind::kInt, 32, "int", "i"};
    case EbtInt8: return {TypeKind::kInt, 8, "int8_t", "i8"};
    case EbtInt16: return {TypeKind::kInt, 16, "int16_t", "i16"};
    case EbtInt64: return {TypeKind::kInt, 64, "int64_t", "i64"};
    case EbtUint: return {TypeKind::kUint, 32, "uint", "u"};
    case EbtUint8: return {TypeKind::kUint, 8, "uint8_t", "u8"};
    case EbtUint16: return {TypeKind::kUint, 16, "uint16_t", "u16"};
    case EbtUint64: return {TypeKind::kUint, 64, "uint64_t", "u64"};
    case EbtAtomicUint: return {TypeKind::kAtomicCounter, 32, "atomic_uint"};
    case EbtSampler: return {TypeKind::kSampler, 32};
    case EbtStruct: return {TypeKind::kStruct, 32};
    case EbtBlock: return {TypeKind::kBlock, 32};
    case EbtReference: return {TypeKind::kReference, 64};
    case EbtAccStruct: return {TypeKind::kOtherOpaque, 32, "accelerationStructureEXT"};
    default: return {TypeKind::kOtherOpaque, 32, TType::getBasicString(type)};
  }
  // clang-format on
}

// GLSL's "r11f_g11f_b10f" is SPIR-V's "R11fG11fB10f".
ImageFormat DescribeFormat(TLayoutFormat format) {
  if (format == ElfNone) return ImageFormat::Unknown;
  std::string name = TQualifier::getLayoutFormatString(format);
  std::erase(name, '_');
  for (const Enumerant& enumerant : EnumerantsOf(ImageFormat{})) {
    const auto same = [](char upper, char lower) { return std::tolower(upper) == lower; };
    if (std::ranges::equal(std::string_view(enumerant.name), name, same)) {
      return static_cast<ImageFormat>(enumerant.value);
    }
  }
  return ImageFormat::Unknown;
}

std::optional<uint32_t> If(bool present, uint32_t value) {
  return present ? std::optional(value) : std::nullopt;
}

uint64_t BitsOfConstant(const TConstUnion& value, TBasicType type) {
  // clang-format off
  switch (type) {
    case EbtBool: return value.getBConst() ? 1 : 0;
    case EbtFloat16:
    case EbtFloat: return std::bit_cast<uint32_t>(static_cast<float>(value.getDConst()));
    case EbtDouble: return std::bit_cast<uint64_t>(value.getDConst());
    case EbtInt8: case EbtUint8: return value.getU8Const();
    case EbtInt16: case EbtUint16: return value.getU16Const();
    case EbtInt64: case EbtUint64: return value.getU64Const();
    default: return value.getUConst();
  }
  // clang-format on
}

void AppendScalars(const TType& type, const TConstUnionArray& value, std::vector<uint64_t>& bits) {
  const size_t end = std::min<size_t>(bits.size() + type.computeNumComponents(), value.size());
  while (bits.size() < end) {
    if (type.isStruct()) {
      for (const TTypeLoc& member : *type.getStruct()) AppendScalars(*member.type, value, bits);
    } else {
      bits.push_back(BitsOfConstant(value[bits.size()], type.getBasicType()));
    }
  }
}

}  // namespace

std::string TypeName(const TType& type) {
  if (type.isStruct() && type.getStruct() != nullptr) return std::string(View(type.getTypeName()));
  if (type.isReference()) return std::string(View(type.getReferentType()->getTypeName()));
  if (type.getBasicType() == EbtSampler) return std::string(View(type.getSampler().getString()));
  const ScalarFacts facts = FactsOf(type.getBasicType());
  if (!type.isVector() && !type.isMatrix()) return facts.name;
  const auto digit = [](int count) { return static_cast<char>('0' + count); };
  std::string name = facts.prefix;
  name.append(type.isMatrix() ? "mat" : "vec");
  name.push_back(digit(type.isMatrix() ? type.getMatrixCols() : type.getVectorSize()));
  if (type.getMatrixRows() != type.getMatrixCols()) name.append({'x', digit(type.getMatrixRows())});
  return name;
}

std::string FullTypeName(const TType& type) {
  std::string name = TypeName(type);
  for (int index = 0; type.isArray() && index < type.getArraySizes()->getNumDims(); ++index) {
    const int size = type.getArraySizes()->getDimSize(index);
    name.append("[").append(size == UnsizedArraySize ? "" : std::to_string(size)).append("]");
  }
  return name;
}

DeclaredType DescribeType(const TType& type, const TokenizedSource& source) {
  const ScalarFacts facts = FactsOf(type.getBasicType());
  DeclaredType result{
      .kind = type.isImage() ? TypeKind::kImage : facts.kind,
      .bits = facts.bits,
      .rows = static_cast<uint8_t>(type.isMatrix() ? type.getMatrixRows() : type.getVectorSize()),
      .columns = static_cast<uint8_t>(std::max(type.getMatrixCols(), 1)),
      .name = TypeName(type)};
  const TArraySizes* sizes = type.getArraySizes();
  for (int index = 0; sizes != nullptr && index < sizes->getNumDims(); ++index) {
    result.dimensions.push_back(sizes->getDimNode(index) != nullptr ? DeclaredType::kSpecialized
                                                                    : sizes->getDimSize(index));
  }
  if (!type.isStruct()) return result;
  result.members.reserve(type.getStruct()->size());
  for (const auto& [member, location] : *type.getStruct()) {
    result.members.push_back(
        {std::string(View(member->getFieldName())), DescribeType(*member, source),
         DescribeQualifiers(member->getQualifier()),
         location.column > 0 ? source.tokens[TokenOf(location)].position : Position{}});
    // glslang hands a block's other qualifiers down to its members, but not this one.
    if (type.getBasicType() == EbtBlock)
      result.members.back().qualifiers.patch |= type.getQualifier().patch;
  }
  return result;
}

Packing DescribePacking(TLayoutPacking packing) {
  // clang-format off
  switch (packing) {
    case ElpShared: return Packing::kShared;
    case ElpPacked: return Packing::kPacked;
    case ElpStd140: return Packing::kStd140;
    case ElpStd430: return Packing::kStd430;
    case ElpScalar: return Packing::kScalar;
    default: return Packing::kNone;
  }
  // clang-format on
}

Qualifiers DescribeQualifiers(const TQualifier& qualifier) {
  static_assert(int{EpqLow} == static_cast<int>(Precision::kLow) &&
                int{EpqHigh} == static_cast<int>(Precision::kHigh));
  const bool per_vertex =
      qualifier.pervertexEXT || qualifier.pervertexNV || qualifier.explicitInterp;
  return {
      .location = If(qualifier.hasLocation(), qualifier.layoutLocation),
      .component = If(qualifier.hasComponent(), qualifier.layoutComponent),
      .index = If(qualifier.hasIndex(), qualifier.layoutIndex),
      .set = If(qualifier.hasSet(), qualifier.layoutSet),
      .binding = If(qualifier.hasBinding(), qualifier.layoutBinding),
      .offset = If(qualifier.hasOffset(), qualifier.layoutOffset),
      .align = If(qualifier.hasAlign(), qualifier.layoutAlign),
      .stream = If(qualifier.hasStream(), qualifier.layoutStream),
      .xfb_buffer = If(qualifier.hasXfbBuffer(), qualifier.layoutXfbBuffer),
      .xfb_offset = If(qualifier.hasXfbOffset(), qualifier.layoutXfbOffset),
      .xfb_stride = If(qualifier.hasXfbStride(), qualifier.layoutXfbStride),
      .precision = static_cast<Precision>(qualifier.precision),
      .interpolation = qualifier.flat      ? Interpolation::kFlat
                       : qualifier.nopersp ? Interpolation::kNoPerspective
                       : per_vertex        ? Interpolation::kPerVertex
                       : qualifier.smooth  ? Interpolation::kSmooth
                                           : Interpolation::kDefault,
      .packing = DescribePacking(qualifier.layoutPacking),
      .format = DescribeFormat(qualifier.layoutFormat),
      .row_major = qualifier.layoutMatrix == ElmRowMajor,
      .centroid = qualifier.centroid,
      .sample = qualifier.sample,
      .patch = qualifier.patch,
      .per_primitive = qualifier.perPrimitiveNV,
      .invariant = qualifier.invariant,
      .precise = qualifier.noContraction,
      .coherent = qualifier.coherent,
      .is_volatile = qualifier.volatil,
      .restrict = qualifier.restrict,
      .readonly = qualifier.readonly,
      .writeonly = qualifier.writeonly,
  };
}

std::optional<Storage> DescribeStorage(const TQualifier& qualifier) {
  if (qualifier.perTaskNV) return Storage::kTaskPayload;
  if (qualifier.isPipeInput()) return Storage::kIn;
  if (qualifier.isPipeOutput()) return Storage::kOut;
  // clang-format off
  switch (qualifier.storage) {
    case EvqTemporary: case EvqIn: case EvqOut: case EvqInOut: case EvqConstReadOnly:
      return std::nullopt;
    case EvqConst: return Storage::kConstant;
    case EvqUniform: return qualifier.isPushConstant() ? Storage::kPushConstant : Storage::kUniform;
    case EvqBuffer: return Storage::kBuffer;
    case EvqShared: return Storage::kShared;
    case EvqtaskPayloadSharedEXT: return Storage::kTaskPayload;
    default: return Storage::kPrivate;
  }
  // clang-format on
}

std::vector<uint64_t> DescribeValue(const TType& type, const TConstUnionArray& value) {
  std::vector<uint64_t> bits;
  bits.reserve(value.size());
  AppendScalars(type, value, bits);
  return bits;
}

}  // namespace glsl_link::ir::glsl
