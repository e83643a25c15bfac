#include "codegen/source/hlsl_packing.h"

#include <utility>

#include "lowering/redirect.h"
#include "lowering/target/resources.h"

namespace glsl_link::codegen {
namespace {

using namespace ir;

constexpr uint32_t kRegisterBytes = 16;
constexpr uint32_t kLaneBytes = 4;

// The scalar or vector with which `type` ends.
Type LastVectorOf(const Module& module, Type type) {
  const TypeInfo& info = module[type];
  if (info.is_struct()) return LastVectorOf(module, info.members.back().type);
  return info.is_array() || info.is_matrix() ? LastVectorOf(module, info.element) : type;
}

Type WithLastVector(Module& module, Type type, Type vector) {
  TypeInfo info = module[type];
  if (info.is_scalar() || info.is_vector()) return vector;
  Type& last = info.is_struct() ? info.members.back().type : info.element;
  last = WithLastVector(module, last, vector);
  return module.types.Intern(std::move(info));
}

// Where that vector starts within its register.
uint32_t LastVectorOffset(const Module& module, const StructMember& member) {
  const TypeInfo& info = module[module.types.WithoutArrays(member.type)];
  if (info.is_struct()) return LastVectorOffset(module, info.members.back());
  return member.decorations.Get(Decoration::Offset).value_or(0) % kRegisterBytes;
}

void FillGap(Module& module, StructMember& member, const StructMember& next) {
  const Type last = LastVectorOf(module, member.type);
  const Type lane = module.types.Lane(last);
  const bool follows_in_register = module[next.type].is_scalar() || module[next.type].is_vector();
  if (!follows_in_register || module[lane].bits != 32 ||
      member.decorations.Has(Decoration::RowMajor))
    return;
  const uint32_t start = LastVectorOffset(module, member);
  const uint32_t end = start + module.types.LaneCount(last) * kLaneBytes;
  const uint32_t wanted =
      (next.decorations.Get(Decoration::Offset).value_or(0) - 1) % kRegisterBytes + 1;
  const bool fits_earlier = end + module.types.LaneCount(next.type) * kLaneBytes <= kRegisterBytes;
  if (!fits_earlier || end >= wanted) return;
  member.type =
      WithLastVector(module, member.type, module.types.Vector(lane, (wanted - start) / kLaneBytes));
}

Type WithoutGaps(Module& module, Type type) {
  TypeInfo info = module[type];
  if (!info.is_array() && !info.is_struct()) return type;
  if (info.is_array()) info.element = WithoutGaps(module, info.element);
  for (size_t index = 0; index < info.members.size(); ++index) {
    info.members[index].type = WithoutGaps(module, info.members[index].type);
    if (index > 0 && !info.is_block())
      FillGap(module, info.members[index - 1], info.members[index]);
  }
  return module.types.Intern(std::move(info));
}

}  // namespace

void FillStructGaps(Module& module) {
  ValueMap<Value> replacements;
  for (const Value global : module.globals) {
    if (lowering::ResourceKindOf(module, global) != lowering::ResourceKind::kUniformBuffer &&
        !IsVariableIn(module, global, StorageClass::PushConstant)) {
      continue;
    }
    const Type type = WithoutGaps(module, module.PointeeOf(global));
    if (type == module.PointeeOf(global)) continue;
    replacements[global] = lowering::CopyVariable(module, global, module.StorageOf(global), type);
  }
  lowering::ReplaceVariables(module, replacements);
}

}  // namespace glsl_link::codegen
