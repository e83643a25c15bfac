#include "lowering/target/default_block.h"

#include <algorithm>
#include <string_view>
#include <unordered_map>
#include <utility>

#include "ir/interface.h"
#include "ir/walk.h"
#include "lowering/redirect.h"
#include "lowering/target/resources.h"

namespace glsl_link::lowering {
namespace {

using namespace ir;

constexpr uint32_t kVec4Bytes = 16;

uint32_t AlignTo(uint32_t offset, uint32_t alignment) {
  return (offset + alignment - 1) / alignment * alignment;
}

// A type as std140 holds it (OpenGL 4.6, section 7.6.2.2). Null if it holds no data.
struct Std140Type {
  Type type;
  uint32_t size = 0;
  uint32_t alignment = 0;
  uint32_t matrix_stride = 0;

  StructMember AsMember(std::string name, uint32_t offset) const {
    StructMember member{type, std::move(name)};
    member.decorations.Set(Decoration::Offset, offset);
    if (matrix_stride != 0) {
      member.decorations.Set(Decoration::ColMajor);
      member.decorations.Set(Decoration::MatrixStride, matrix_stride);
    }
    return member;
  }
};

Std140Type LayOutStd140(Module& module, Type type);

Std140Type LayOutStd140Struct(Module& module, const TypeInfo& info) {
  TypeInfo laid_out{.op = Op::TypeStruct, .name = info.name};
  uint32_t size = 0;
  uint32_t alignment = kVec4Bytes;
  for (const StructMember& member : info.members) {
    const Std140Type part = LayOutStd140(module, member.type);
    if (!part.type) continue;
    size = AlignTo(size, part.alignment);
    laid_out.members.push_back(part.AsMember(member.name, size));
    size += part.size;
    alignment = std::max(alignment, part.alignment);
  }
  if (laid_out.members.empty()) return {};
  return {module.types.Intern(std::move(laid_out)), AlignTo(size, alignment), alignment};
}

Std140Type LayOutStd140(Module& module, Type type) {
  const TypeInfo& info = module[type];
  if (info.is_struct()) return LayOutStd140Struct(module, info);
  if (info.is_scalar() || info.is_vector()) {
    Type lane = module.types.Lane(type);
    if (module[lane].is_bool()) lane = module.types.Uint();
    const uint32_t lanes = module.types.LaneCount(type);
    const uint32_t bytes = module[lane].bits / 8U;
    return {module.types.Vector(lane, lanes), lanes * bytes, (lanes == 3 ? 4 : lanes) * bytes};
  }
  if (!info.is_matrix() && !info.is_array()) return {};
  const Std140Type element = LayOutStd140(module, info.element);
  if (!element.type) return {};
  const uint32_t alignment = std::max(element.alignment, kVec4Bytes);
  const uint32_t stride = AlignTo(element.size, alignment);
  if (info.is_matrix()) return {type, stride * info.count, alignment, stride};
  TypeInfo array = info;
  array.element = element.type;
  array.decorations.Set(Decoration::ArrayStride, stride);
  return {module.types.Intern(std::move(array)), stride * DefaultLength(module, type), alignment,
          element.matrix_stride};
}

bool HoldsAnyData(const Module& module, Type type) {
  const TypeInfo& info = module[module.types.WithoutArrays(type)];
  return info.is_scalar() || info.is_vector() || info.is_matrix() ||
         std::ranges::any_of(info.members, [&](const StructMember& member) {
           return HoldsAnyData(module, member.type);
         });
}

bool IsLooseUniform(const Module& module, Value global) {
  return IsVariableIn(module, global, StorageClass::UniformConstant) &&
         HoldsAnyData(module, module.PointeeOf(global));
}

// Renumbers the members along `indices`, for structs that have lost their samplers.
void AppendDataIndices(Module& module, Type type, std::span<const Value> indices,
                       std::vector<Value>& result) {
  for (const Value index : indices) {
    const TypeInfo& info = module[type];
    const auto member = static_cast<uint32_t>(module.BitsOf(index).value_or(0));
    type = module.types.Part(type, member);
    if (!info.is_struct()) {
      result.push_back(index);
      continue;
    }
    const auto before =
        std::count_if(info.members.begin(), info.members.begin() + member,
                      [&](const StructMember& other) { return HoldsAnyData(module, other.type); });
    result.push_back(module.Int(static_cast<int32_t>(before)));
  }
}

class DefaultBlockGatherer {
 public:
  explicit DefaultBlockGatherer(const Program& program) {
    uint32_t free_binding = 0;
    for (const Layout::Entry& entry : program.layout.entries) {
      if (!entry.number) continue;
      if (entry.space == Layout::Space::kUniformOffset) {
        offsets_.emplace(entry.name, *entry.number);
        end_ = std::max(end_, *entry.number + entry.size);
      } else if (entry.space == Layout::Space::kBinding && entry.set == 0) {
        if (entry.name == Layout::kDefaultBlock) binding_ = entry.number;
        free_binding = std::max(free_binding, *entry.number + entry.size);
      }
    }
    if (!binding_) binding_ = free_binding;
  }

  void Gather(Module& module, const std::vector<Value>& loose) {
    std::vector<std::pair<Value, StructMember>> placed;
    const ValueMap<bool> used = FindUsedValues(module);
    for (const Value variable : loose) {
      const Symbol& symbol = module.symbol(variable);
      const Std140Type type = LayOutStd140(module, module.PointeeOf(variable));
      placed.emplace_back(variable, type.AsMember(symbol.name, OffsetOf(symbol.name, type)));
      const auto [known, is_new] = indices_.emplace(symbol.name, uniforms_.size());
      if (is_new) uniforms_.push_back({symbol.name, symbol.declaration});
      uniforms_[known->second].used |= used[variable];
    }
    std::ranges::stable_sort(placed, {}, [](const auto& entry) {
      return entry.second.decorations.Get(Decoration::Offset);
    });
    MoveIntoBlock(module, placed);
  }

  std::vector<DefaultUniform> TakeUniforms() { return std::move(uniforms_); }

 private:
  uint32_t OffsetOf(const std::string& name, const Std140Type& type) {
    const auto [entry, is_new] = offsets_.emplace(name, AlignTo(end_, type.alignment));
    if (is_new) end_ = entry->second + type.size;
    return entry->second;
  }

  void MoveIntoBlock(Module& module, std::vector<std::pair<Value, StructMember>>& placed) const {
    TypeInfo type{.op = Op::TypeStruct, .name = kDefaultBlockName};
    type.decorations.Set(Decoration::Block);
    ValueMap<bool> moved;
    ValueMap<int32_t> member_of;
    for (auto& [variable, member] : placed) {
      moved[variable] = true;
      member_of[variable] = static_cast<int32_t>(type.members.size());
      type.members.push_back(std::move(member));
    }
    const Value block =
        module.AddVariable(StorageClass::Uniform, module.types.Intern(std::move(type)), {});
    module.symbol(block).decorations.Set(Decoration::DescriptorSet, 0);
    module.symbol(block).decorations.Set(Decoration::Binding, binding_);
    RedirectPointers(module, moved,
                     [&](Builder& builder, Value variable, std::span<const Value> indices) {
                       std::vector<Value> path{module.Int(member_of[variable])};
                       AppendDataIndices(module, module.PointeeOf(variable), indices, path);
                       return builder.AccessChain(block, path);
                     });
    std::erase_if(module.globals, [&](Value global) { return moved[global]; });
    module.globals.push_back(block);
  }

  std::unordered_map<std::string_view, uint32_t> offsets_;
  uint32_t end_ = 0;
  std::optional<uint32_t> binding_;
  std::vector<DefaultUniform> uniforms_;
  std::unordered_map<std::string_view, size_t> indices_;  // Into `uniforms_`.
};

}  // namespace

std::vector<DefaultUniform> GatherDefaultBlock(Program& program) {
  DefaultBlockGatherer gatherer(program);
  for (LinkedStage& stage : program.stages) {
    std::vector<Value> loose = stage.module.globals;
    std::erase_if(loose, [&](Value global) { return !IsLooseUniform(stage.module, global); });
    if (!loose.empty()) gatherer.Gather(stage.module, loose);
  }
  return gatherer.TakeUniforms();
}

}  // namespace glsl_link::lowering
