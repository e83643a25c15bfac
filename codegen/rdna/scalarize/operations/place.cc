#include "codegen/rdna/scalarize/operations/place.h"

#include <fmt/core.h>

#include <algorithm>

#include "codegen/rdna/scalarize/operations/translation.h"
#include "ir/interface.h"
#include "ir/walk.h"

namespace glsl_link::codegen::rdna {
namespace {

using ir::BuiltIn;
using ir::Decoration;
using ir::StorageClass;

std::optional<uint32_t> SlotOffsetOf(BuiltIn built_in, bool is_input, ir::Stage stage) {
  switch (built_in) {
    case BuiltIn::Position:
      return kPositionSlot * kSlotBytes;
    case BuiltIn::PointSize:
      return kMiscSlot * kSlotBytes;
    case BuiltIn::Layer:
      return kMiscSlot * kSlotBytes + 8;
    case BuiltIn::ViewportIndex:
      return kMiscSlot * kSlotBytes + 12;
    case BuiltIn::ClipDistance:
      return kClipSlot * kSlotBytes;
    case BuiltIn::CullDistance:
      return kCullSlot * kSlotBytes;
    case BuiltIn::PointCoord:
      return kPointCoordSlot * kSlotBytes;
    case BuiltIn::TessLevelOuter:
      return kOuterLevelSlot * kSlotBytes;
    case BuiltIn::TessLevelInner:
      return kInnerLevelSlot * kSlotBytes;
    case BuiltIn::FragDepth:
      return kDepthSlot * kSlotBytes;
    case BuiltIn::FragStencilRefEXT:
      return kDepthSlot * kSlotBytes + 4;
    case BuiltIn::SampleMask:
      return is_input ? std::nullopt : std::optional(kDepthSlot * kSlotBytes + 8);
    case BuiltIn::PrimitiveId:
      if (is_input && stage != ir::Stage::kFragment) return std::nullopt;
      return kPrimitiveIdSlot * kSlotBytes;
    default:
      return std::nullopt;
  }
}

void EnterBuiltIn(Translation& stage, Place& place, BuiltIn built_in) {
  const bool is_input = place.storage == StorageClass::Input;
  const std::optional<uint32_t> offset = SlotOffsetOf(built_in, is_input, stage.module.stage);
  if (!offset && !is_input) stage.Refuse(fmt::format("the built-in output {}", ir::Name(built_in)));
  if (!offset) place.system_value = built_in;
  place.offset = offset.value_or(0);
  place.lane_stride = 4;
  place.is.patch |= built_in == BuiltIn::TessLevelOuter || built_in == BuiltIn::TessLevelInner;
}

void Decorate(Translation& stage, Place& place, const ir::Decorations& decorations) {
  for (const auto& [kind, value] : decorations) {
    place.is.flat |= kind == Decoration::Flat;
    place.is.linear |= kind == Decoration::NoPerspective;
    place.is.centroid |= kind == Decoration::Centroid;
    place.is.sample |= kind == Decoration::Sample;
    place.is.patch |= kind == Decoration::Patch;
    place.is.read_only |= kind == Decoration::NonWritable;
    place.is.coherent |= kind == Decoration::Coherent || kind == Decoration::Volatile;
    place.is.row_major |= kind == Decoration::RowMajor;
    if (kind == Decoration::MatrixStride) place.matrix_stride = value.value_or(0);
    if (kind == Decoration::Component) place.offset += 4 * value.value_or(0);
    // The second source of dual-source blending is exported as the next target.
    if (kind == Decoration::Index) place.offset += kSlotBytes * value.value_or(0);
    if (kind == Decoration::PerVertexKHR) stage.Refuse("per-vertex fragment inputs");
  }
  if (const std::optional<BuiltIn> built_in = decorations.built_in()) {
    EnterBuiltIn(stage, place, *built_in);
  }
}

uint32_t SlotBytes(Translation& stage, ir::Type type) {
  return kSlotBytes * ir::LocationCount(stage.module, type);
}

uint32_t PackedAlignment(Translation& stage, ir::Type type) {
  type = stage.module.types.WithoutArrays(type);
  if (!stage.module[type].is_struct()) return stage.BitsOf(type) == 64 ? 8 : 4;
  uint32_t alignment = 4;
  for (const ir::StructMember& member : stage.module[type].members)
    alignment = std::max(alignment, PackedAlignment(stage, member.type));
  return alignment;
}

uint64_t AlignedFor(Translation& stage, ir::Type type, uint64_t offset) {
  const uint32_t alignment = PackedAlignment(stage, type);
  return (offset + alignment - 1) / alignment * alignment;
}

void EnterMember(Translation& stage, Place& place, uint32_t index) {
  const std::vector<ir::StructMember>& members = stage.module[place.type].members;
  const uint32_t start = place.offset;
  if (place.layout == Place::Layout::kExplicit) {
    place.offset += members[index].decorations.Get(Decoration::Offset).value_or(0);
    place.is.row_major = false;
  }
  for (uint32_t at = 0; place.layout != Place::Layout::kExplicit && at <= index; ++at) {
    const bool in_slots = place.layout == Place::Layout::kSlots;
    const std::optional<uint32_t> location = members[at].decorations.Get(Decoration::Location);
    if (in_slots && location) place.offset = start - place.block_offset + kSlotBytes * *location;
    if (!in_slots) place.offset = AlignedFor(stage, members[at].type, place.offset);
    if (at < index) place.offset += (in_slots ? SlotBytes : PackedBytes)(stage, members[at].type);
  }
  place.type = members[index].type;
  Decorate(stage, place, members[index].decorations);
}

// The distance between the parts of an array, a matrix or a vector.
uint32_t StrideOf(Translation& stage, Place& place) {
  const ir::TypeInfo& info = stage.module[place.type];
  if (place.lane_stride != 0) return place.lane_stride;
  if (place.layout == Place::Layout::kSlots && !info.is_vector())
    return SlotBytes(stage, info.element);
  if (place.layout != Place::Layout::kExplicit) return PackedBytes(stage, info.element);
  if (info.is_array()) return info.decorations.Get(Decoration::ArrayStride).value_or(0);
  if (info.is_matrix() && !place.is.row_major) return place.matrix_stride;
  if (info.is_matrix()) place.lane_stride = place.matrix_stride;
  return stage.BitsOf(place.type) / 8;
}

void VisitCandidates(Builder& build, std::span<const Place::Term> terms, Operand condition,
                     uint32_t offset, const std::function<void(Operand, uint32_t)>& visit) {
  if (terms.empty()) return visit(condition, offset);
  for (uint32_t index = 0; index < terms[0].count; ++index) {
    const Operand matches = build.Compare(kEqual, terms[0].index, Immediate(index));
    VisitCandidates(build, terms.subspan(1), build.And(condition, matches),
                    offset + index * terms[0].stride, visit);
  }
}

bool IsMarkedNonUniform(const ir::Module& module, ir::Value value) {
  return (module[value].flags & ir::kNonUniform) != 0;
}

}  // namespace

uint32_t PackedBytes(Translation& stage, ir::Type type) {
  constexpr uint64_t kMostBytes = 1 << 24;
  const ir::TypeInfo& info = stage.module[type];
  if (info.is_scalar() || info.is_pointer()) return stage.BitsOf(type) == 64 ? 8 : 4;
  uint64_t bytes = 0;
  for (const ir::StructMember& member : info.members)
    bytes = AlignedFor(stage, member.type, bytes) + PackedBytes(stage, member.type);
  bytes = info.is_struct() ? AlignedFor(stage, type, bytes)
                           : uint64_t{stage.PartCount(type)} * PackedBytes(stage, info.element);
  if (bytes > kMostBytes) stage.Refuse("a variable of more than 16 MiB");
  return bytes;
}

Place PlaceOfVariable(Translation& stage, ir::Value variable) {
  const ir::Module& module = stage.module;
  const ir::Decorations& decorations = module.symbol(variable).decorations;
  Place place{.variable = variable,
              .storage = module.StorageOf(variable),
              .type = module.PointeeOf(variable)};
  switch (place.storage) {
    case StorageClass::Input:
    case StorageClass::Output:
      place.layout = Place::Layout::kSlots;
      place.offset = place.block_offset =
          kSlotBytes * decorations.Get(Decoration::Location).value_or(0);
      place.takes_element = ir::IsArrayed(module, variable);
      break;
    case StorageClass::Uniform:
    case StorageClass::StorageBuffer:
    case StorageClass::UniformConstant:
    case StorageClass::PushConstant:
      place.layout = Place::Layout::kExplicit;
      place.takes_element = module[place.type].is_array();
      place.is.read_only =
          place.storage == StorageClass::PushConstant ||
          (place.storage == StorageClass::Uniform &&
           module[module.types.WithoutArrays(place.type)].decorations.Has(Decoration::Block));
      break;
    case StorageClass::Workgroup:
      if (module[place.type].is_block()) stage.Refuse("shared memory with an explicit layout");
      break;
    case StorageClass::Function:
    case StorageClass::Private:
      break;
    default:
      stage.Refuse(fmt::format("the storage class {}", ir::Name(place.storage)));
  }
  Decorate(stage, place, decorations);
  place.takes_element &= !place.is.patch;
  return place;
}

Place PlaceOf(Translation& stage, ir::Value pointer) {
  const ir::Module& module = stage.module;
  const ir::Instruction& instruction = module[pointer];
  if (instruction.op == ir::Op::Variable) return PlaceOfVariable(stage, pointer);
  const bool is_reference = module.StorageOf(pointer) == StorageClass::PhysicalStorageBuffer;
  if (!ir::IsAccessChain(instruction.op) &&
      (is_reference || instruction.op != ir::Op::CopyObject)) {
    return {.reference = stage[pointer][0],
            .storage = StorageClass::PhysicalStorageBuffer,
            .type = module.PointeeOf(pointer),
            .layout = Place::Layout::kExplicit};
  }
  Place place = PlaceOf(stage, instruction.args[0]);
  place.non_uniform |= IsMarkedNonUniform(module, pointer);
  for (const ir::Value index : instruction.args.subspan(1)) {
    place.non_uniform |= place.takes_element && IsMarkedNonUniform(module, index);
    Descend(stage, place, stage.Index(index));
  }
  return place;
}

void Descend(Translation& stage, Place& place, Operand index) {
  const ir::TypeInfo& info = stage.module[place.type];
  if (info.is_struct()) return EnterMember(stage, place, index.value);
  const uint32_t count = stage.PartCount(place.type);
  if (place.takes_element) {
    place.element = stage.build.Add(stage.build.Multiply(place.element, Immediate(count)), index);
    place.takes_element =
        place.layout == Place::Layout::kExplicit && stage.module[info.element].is_array();
  } else if (!index.is_constant()) {
    place.terms.push_back({index, StrideOf(stage, place), count});
  } else {
    // An index past the end is undefined, but must not leave a variable that is in registers.
    const bool is_bounded = place.layout != Place::Layout::kExplicit && count != 0;
    place.offset +=
        (is_bounded ? std::min(index.value, count - 1) : index.value) * StrideOf(stage, place);
  }
  place.type = info.element;
}

void ForEachScalar(Translation& stage, const Place& place,
                   const std::function<void(const Place&)>& visit) {
  const ir::TypeInfo& info = stage.module[place.type];
  if (info.is_scalar() || info.is_pointer()) return visit(place);
  for (uint32_t index = 0, count = stage.PartCount(place.type); index < count; ++index) {
    Place part = place;
    Descend(stage, part, Immediate(index));
    ForEachScalar(stage, part, visit);
  }
}

Operand SelectCandidate(Builder& build, const Place& place,
                        const std::function<Operand(uint32_t)>& read) {
  Operand result;
  ForEachCandidate(build, place, [&](Operand condition, uint32_t offset) {
    const Operand value = read(offset);
    result = result ? build.Select(condition, value, result) : value;
  });
  return result;
}

void ForEachCandidate(Builder& build, const Place& place,
                      const std::function<void(Operand, uint32_t)>& visit) {
  VisitCandidates(build, place.terms, MaskConstant(true), place.offset, visit);
}

}  // namespace glsl_link::codegen::rdna
