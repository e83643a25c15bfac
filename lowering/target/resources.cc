#include "lowering/target/resources.h"

#include <utility>

#include "ir/interface.h"

namespace glsl_link::lowering {

using namespace ir;

std::optional<ResourceKind> ResourceKindOf(const Module& module, Value global) {
  using enum ResourceKind;
  if (module[global].op != Op::Variable) return std::nullopt;
  const StorageClass storage = module.StorageOf(global);
  const TypeInfo& type = module[module.InnermostOf(global)];
  if (storage == StorageClass::StorageBuffer) return kStorageBuffer;
  if (storage == StorageClass::Uniform) {
    return type.decorations.Has(Decoration::BufferBlock) ? kStorageBuffer : kUniformBuffer;
  }
  if (storage != StorageClass::UniformConstant) return std::nullopt;
  if (type.op == Op::TypeSampler) return kSampler;
  if (type.op == Op::TypeAccelerationStructureNV) return kAccelerationStructure;
  const TypeInfo* image = ImageOf(module, module.PointeeOf(global));
  if (image == nullptr) return std::nullopt;
  const bool is_storage = image->image.sampled == 2;
  if (image->image.dim == Dim::SubpassData) return kInputAttachment;
  if (image->image.dim == Dim::Buffer)
    return is_storage ? kStorageTexelBuffer : kUniformTexelBuffer;
  if (type.op == Op::TypeSampledImage) return kCombinedImageSampler;
  return is_storage ? kStorageImage : kSampledImage;
}

const std::string& HostName(const Module& module, Value global) {
  const TypeInfo& type = module[module.InnermostOf(global)];
  return type.is_block() && !type.name.empty() ? type.name : module.symbol(global).name;
}

Position PositionOf(const Module& module, Value global) {
  const Global* declaration = module.symbol(global).declaration;
  return declaration != nullptr && declaration->position ? declaration->position
                                                         : module[global].position;
}

uint32_t ElementCount(const Module& module, Type type) {
  uint32_t count = 1;
  for (; module[type].is_array(); type = module[type].element) count *= DefaultLength(module, type);
  return count;
}

const TypeInfo* ImageOf(const Module& module, Type type) {
  const TypeInfo* info = &module[module.types.WithoutArrays(type)];
  if (info->op == Op::TypeSampledImage) info = &module[info->element];
  return info->op == Op::TypeImage ? info : nullptr;
}

bool IsBuiltIn(const Module& module, Value variable) {
  return IsDecorated(module, variable, Decoration::BuiltIn);
}

bool IsLegacyBuiltIn(const Module& module, Value variable) {
  return module[variable].op == Op::Variable && module.symbol(variable).name.starts_with("gl_") &&
         !IsBuiltIn(module, variable);
}

const LinkedStage* LastVertexStage(const Program& program) {
  const LinkedStage* last = nullptr;
  for (const LinkedStage& stage : program.stages) {
    const Stage kind = stage.module.stage;
    if (kind == Stage::kVertex || kind == Stage::kTessEvaluation || kind == Stage::kGeometry ||
        kind == Stage::kMesh) {
      last = &stage;
    } else if (kind == Stage::kTessControl) {
      last = nullptr;
    }
  }
  return last;
}

LinkedStage* LastVertexStage(Program& program) {
  return const_cast<LinkedStage*>(LastVertexStage(std::as_const(program)));
}

}  // namespace glsl_link::lowering
