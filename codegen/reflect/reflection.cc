#include "codegen/reflect/reflection.h"

#include <algorithm>
#include <map>
#include <string_view>
#include <tuple>
#include <unordered_map>
#include <utility>

#include "codegen/reflect/fields.h"
#include "ir/interface.h"
#include "ir/walk.h"

namespace glsl_link::codegen {
namespace {

using namespace ir;

StageMask MaskOf(Stage stage) { return static_cast<StageMask>(1U << static_cast<int>(stage)); }

Field DescribeBlock(const Module& module, Value variable) {
  Field block =
      DescribeField(module, lowering::HostName(module, variable), module.InnermostOf(variable), {});
  if (const Global* declaration = module.symbol(variable).declaration) {
    RestoreBools(block, declaration->type);
  }
  return block;
}

std::string OriginOf(const Module& module, Value variable) {
  const Global* declaration = module.symbol(variable).declaration;
  if (declaration == nullptr) {
    return lowering::HostName(module, variable) == lowering::kDefaultBlockName ? "default_block"
                                                                               : "";
  }
  const DeclaredType* type = &declaration->type;
  if (type->kind == DeclaredType::Kind::kAtomicCounter) return "atomic_counters";
  if (type->kind == DeclaredType::Kind::kStruct) return "struct_member";
  const bool is_image = lowering::ImageOf(module, module.PointeeOf(variable)) != nullptr;
  return is_image && type->name.find("2DRect") != std::string::npos ? "rectangle_texture" : "";
}

// The stages' views of a block that the lowering made each hold some of its members.
void MergeMembers(Field& block, Field&& other) {
  for (Field& member : other.members) block.members.push_back(std::move(member));
  std::ranges::stable_sort(block.members, {}, &Field::offset);
  block.members.erase(
      std::unique(block.members.begin(), block.members.end(),
                  [](const Field& left, const Field& right) { return left.name == right.name; }),
      block.members.end());
  block.size = std::max(block.size, other.size);
}

class Reflector {
 public:
  explicit Reflector(const lowering::VulkanProgram& lowered)
      : lowered_(lowered), program_(lowered.program) {}

  Reflection Run() && {
    for (const LinkedStage& stage : program_.stages) AddStage(stage);
    if (const LinkedStage* last = lowering::LastVertexStage(program_)) AddCaptured(last->module);
    AddLayoutStages();
    for (auto& [key, resource] : resources_) {
      if (resource.origin == "default_block") DescribeDefaultUniforms(*resource.block);
      result_.resources.push_back(std::move(resource));
    }
    for (auto& [id, constant] : constants_) {
      result_.specialization_constants.push_back(std::move(constant));
    }
    for (auto* list :
         {&result_.attributes, &result_.fragment_outputs, &result_.inputs, &result_.outputs}) {
      std::ranges::stable_sort(*list, {}, &InterfaceVariable::location);
    }
    return std::move(result_);
  }

 private:
  void AddStage(const LinkedStage& stage) {
    const Module& module = stage.module;
    const ValueMap<bool> used = FindUsedValues(module);
    for (const Value global : module.globals) {
      if (module[global].op != Op::Variable) {
        AddSpecializationConstant(module, global);
      } else if (const auto kind = lowering::ResourceKindOf(module, global)) {
        AddResource(module, global, *kind, used[global]);
      } else if (IsVariableIn(module, global, StorageClass::PushConstant)) {
        AddPushConstants(module, global, used[global]);
      } else if (IsVariableIn(module, global, StorageClass::Input)) {
        if (&stage != &program_.stages.front()) continue;
        AddInterface(module, global, used[global],
                     module.stage == Stage::kVertex ? result_.attributes : result_.inputs);
      } else if (IsVariableIn(module, global, StorageClass::Output)) {
        if (&stage != &program_.stages.back()) continue;
        AddInterface(module, global, used[global],
                     module.stage == Stage::kFragment ? result_.fragment_outputs : result_.outputs);
      }
    }
  }

  static void AddInterface(const Module& module, Value variable, bool used,
                           std::vector<InterfaceVariable>& list) {
    if (lowering::IsBuiltIn(module, variable)) return;
    const Decorations& decorations = module.symbol(variable).decorations;
    const Type type = PerVertexType(module, variable);
    std::optional<uint32_t> location = decorations.Get(Decoration::Location);
    const auto& members = module[module.types.WithoutArrays(type)].members;
    if (!location && !members.empty()) location = members[0].decorations.Get(Decoration::Location);
    list.push_back({
        .field = DescribeField(module, lowering::HostName(module, variable), type, {}),
        .location = location.value_or(0),
        .locations = LocationCount(module, type),
        .component = decorations.Get(Decoration::Component).value_or(0),
        .index = decorations.Get(Decoration::Index).value_or(0),
        .patch = IsDecorated(module, variable, Decoration::Patch),
    });
    list.back().field.used = used;
  }

  void AddResource(const Module& module, Value variable, lowering::ResourceKind kind, bool used) {
    const Symbol& symbol = module.symbol(variable);
    const Type type = module.PointeeOf(variable);
    Resource resource{
        .name = lowering::HostName(module, variable),
        .kind = kind,
        .set = symbol.decorations.Get(Decoration::DescriptorSet).value_or(0),
        .binding = symbol.decorations.Get(Decoration::Binding).value_or(0),
        .count = lowering::ElementCount(module, type),
        .users = used ? MaskOf(module.stage) : StageMask{0},
        .declarers = MaskOf(module.stage),
        .input_attachment_index = symbol.decorations.Get(Decoration::InputAttachmentIndex),
        .origin = OriginOf(module, variable),
    };
    if (const TypeInfo* image = lowering::ImageOf(module, type)) {
      resource.image = {image->image, ScalarName(module[image->element])};
    } else if (module[module.types.WithoutArrays(type)].is_struct()) {
      resource.block = DescribeBlock(module, variable);
      resource.instance = symbol.name;
    }
    if (program_.dialect == Dialect::kOpenGl && symbol.declaration != nullptr) {
      resource.opengl_binding = symbol.declaration->qualifiers.binding;
    }
    const std::tuple key(resource.set, resource.binding, kind);
    if (const auto known = resources_.find(key); known != resources_.end()) {
      MergeResource(known->second, std::move(resource));
    } else {
      resources_.emplace(key, std::move(resource));
    }
  }

  // One descriptor may be declared in several ways. The view that asks the most of the host stands.
  static void MergeResource(Resource& known, Resource&& other) {
    const auto users = static_cast<StageMask>(known.users | other.users);
    const auto declarers = static_cast<StageMask>(known.declarers | other.declarers);
    const uint32_t count =
        known.count == 0 || other.count == 0 ? 0 : std::max(known.count, other.count);
    if (known.origin == "default_block" || known.origin == "atomic_counters") {
      MergeMembers(*known.block, std::move(*other.block));
    } else if (known.block ? other.block->size > known.block->size
                           : known.users == 0 && other.users != 0) {
      known = std::move(other);
    }
    known.users = users;
    known.declarers = declarers;
    known.count = count;
  }

  // Other permutations of the program, or a layout file, may declare a binding in more stages.
  void AddLayoutStages() {
    for (const Layout::Entry& entry : program_.layout.entries) {
      if (entry.space != Layout::Space::kBinding || !entry.number) continue;
      auto resource = resources_.lower_bound({entry.set, *entry.number, {}});
      for (; resource != resources_.end() && resource->second.set == entry.set &&
             resource->second.binding == *entry.number;
           ++resource) {
        resource->second.declarers |= entry.stages;
      }
    }
  }

  void DescribeDefaultUniforms(Field& block) const {
    std::unordered_map<std::string_view, const lowering::DefaultUniform*> by_name;
    for (const auto& uniform : lowered_.default_uniforms) by_name[uniform.name] = &uniform;
    for (Field& member : block.members) {
      const auto uniform = by_name.find(member.name);
      if (uniform == by_name.end()) continue;
      member.used = uniform->second->used;
      if (const Global* declaration = uniform->second->declaration) {
        RestoreBools(member, declaration->type);
        member.initial_value = InitialValue(*declaration);
      }
    }
  }

  void AddPushConstants(const Module& module, Value variable, bool used) {
    Field block = DescribeBlock(module, variable);
    uint32_t start = block.size;
    for (const Field& member : block.members) start = std::min(start, member.offset.value_or(0));
    start &= ~3U;  // Vulkan's ranges are in whole words.
    const uint32_t end = (block.size + 3) & ~3U;
    result_.push_constants.push_back({module.stage, start, end - start, used, std::move(block)});
  }

  void AddSpecializationConstant(const Module& module, Value constant) {
    const Symbol& symbol = module.symbol(constant);
    const auto id = symbol.decorations.Get(Decoration::SpecId);
    if (!id || module[constant].op == Op::SpecConstantOp) return;  // That has no value of its own.
    const SpecializationConstant described{symbol.name, GlslName(module, module.TypeOf(constant)),
                                           *id, DefaultValue(module, constant)};
    constants_.emplace(*id, described).first->second.stages |= MaskOf(module.stage);
  }

  void AddCaptured(const Module& module) {
    std::map<uint32_t, FeedbackBuffer> buffers;
    const auto add = [&](std::string name, Type type, const Decorations& decorations) {
      if (!decorations.Has(Decoration::Offset)) return;
      const uint32_t number = decorations.Get(Decoration::XfbBuffer).value_or(0);
      FeedbackBuffer& buffer = buffers[number];
      buffer.buffer = number;
      buffer.stride = decorations.Get(Decoration::XfbStride).value_or(buffer.stride);
      buffer.outputs.push_back({DescribeField(module, std::move(name), type, decorations),
                                decorations.Get(Decoration::Stream).value_or(0)});
    };
    for (const Value global : module.globals) {
      if (!IsVariableIn(module, global, StorageClass::Output)) continue;
      const Symbol& symbol = module.symbol(global);
      add(symbol.name, module.PointeeOf(global), symbol.decorations);
      const TypeInfo& block = module[module.InnermostOf(global)];
      if (!block.is_block()) continue;
      // Each element of an array of blocks goes to the next buffer.
      const uint32_t count = lowering::ElementCount(module, module.PointeeOf(global));
      const bool is_array = module[module.PointeeOf(global)].is_array();
      for (uint32_t element = 0; element < count; ++element) {
        std::string prefix = block.name.starts_with("gl_") ? "" : block.name + ".";
        if (is_array) prefix = block.name + "[" + std::to_string(element) + "].";
        for (const StructMember& member : block.members) {
          Decorations decorations = symbol.decorations;
          decorations.Remove(Decoration::Offset);
          decorations.Merge(member.decorations);
          decorations.Set(Decoration::XfbBuffer,
                          decorations.Get(Decoration::XfbBuffer).value_or(0) + element);
          add(prefix + member.name, member.type, decorations);
        }
      }
    }
    for (auto& [number, buffer] : buffers) {
      std::ranges::stable_sort(buffer.outputs, {},
                               [](const CapturedOutput& output) { return output.field.offset; });
      result_.feedback_buffers.push_back(std::move(buffer));
    }
  }

  const lowering::VulkanProgram& lowered_;
  const Program& program_;
  Reflection result_;
  std::map<std::tuple<uint32_t, uint32_t, lowering::ResourceKind>, Resource> resources_;
  std::map<uint32_t, SpecializationConstant> constants_;
};

}  // namespace

Reflection Reflect(const lowering::VulkanProgram& lowered) { return Reflector(lowered).Run(); }

std::vector<WorkgroupDimension> WorkgroupSize(const Module& module) {
  std::span<const Value> constants;
  if (const Mode* mode = module.FindMode(ExecutionMode::LocalSizeId)) constants = mode->args;
  for (const Value global : module.globals) {
    if (module.symbol(global).decorations.built_in() == BuiltIn::WorkgroupSize) {
      constants = module[global].args;
    }
  }
  std::vector<WorkgroupDimension> dimensions;
  for (const Value constant : constants) {
    const auto& literals = module[constant].literals;
    dimensions.push_back({literals.empty() ? 1 : literals[0],
                          module.symbol(constant).decorations.Get(Decoration::SpecId)});
  }
  const Mode* mode = module.FindMode(ExecutionMode::LocalSize);
  if (dimensions.empty() && mode != nullptr) {
    for (const uint32_t size : mode->literals) dimensions.push_back({size});
  }
  return dimensions;
}

}  // namespace glsl_link::codegen
