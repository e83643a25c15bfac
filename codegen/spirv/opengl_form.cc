#include "codegen/spirv/opengl_form.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>

#include "codegen/refuse.h"
#include "lowering/redirect.h"
#include "lowering/target/combine_samplers.h"
#include "lowering/target/resources.h"

namespace glsl_link::codegen {
namespace {

using namespace ir;
using lowering::ResourceKind;

constexpr std::string_view kLocationSpace = "uniform_location";

constexpr std::array<std::pair<Capability, std::string_view>, 8> kVulkanOnly = {{
    {Capability::WorkgroupMemoryExplicitLayoutKHR, "a shared block"},
    {Capability::PhysicalStorageBufferAddresses, "a buffer reference"},
    {Capability::RayQueryKHR, "a ray query"},
    {Capability::RuntimeDescriptorArray, "a descriptor array without a size"},
    {Capability::MultiView, "gl_ViewIndex"},
    {Capability::MeshShadingEXT, "mesh shading"},
    {Capability::MeshShadingNV, "mesh shading"},
    {Capability::VulkanMemoryModel, "Vulkan's memory model"},
}};

Type WithoutLayout(Module& module, Type type) {
  TypeInfo info = module[type];
  if (!info.is_array() && !info.is_struct()) return type;
  info.decorations = {};
  if (info.element) info.element = WithoutLayout(module, info.element);
  for (StructMember& member : info.members) {
    member.type = WithoutLayout(module, member.type);
    for (const Decoration kind : {Decoration::Offset, Decoration::MatrixStride,
                                  Decoration::RowMajor, Decoration::ColMajor}) {
      member.decorations.Remove(kind);
    }
  }
  return module.types.Intern(std::move(info));
}

Type WithoutBools(Module& module, Type type) {
  TypeInfo info = module[type];
  if (info.is_bool()) return module.types.Int();
  if (info.element && !info.is_pointer()) info.element = WithoutBools(module, info.element);
  for (StructMember& member : info.members) member.type = WithoutBools(module, member.type);
  return module.types.Intern(std::move(info));
}

void MakeBoolsInts(Module& module) {
  ValueMap<Value> replacements;
  for (const Value global : module.globals) {
    if (!IsVariableIn(module, global, StorageClass::UniformConstant)) continue;
    const Type type = WithoutBools(module, module.PointeeOf(global));
    if (type == module.PointeeOf(global)) continue;
    replacements[global] =
        lowering::CopyVariable(module, global, StorageClass::UniformConstant, type);
  }
  lowering::ReplaceVariables(module, replacements);
}

// Returns the name of the block that each new uniform was.
ValueMap<std::string> MakeBlocksLoose(Module& module, bool uniform_blocks_too) {
  ValueMap<Value> replacements;
  ValueMap<std::string> names;
  for (const Value global : module.globals) {
    if (!IsVariableIn(module, global, StorageClass::PushConstant) &&
        !(uniform_blocks_too &&
          lowering::ResourceKindOf(module, global) == ResourceKind::kUniformBuffer)) {
      continue;
    }
    replacements[global] = lowering::CopyVariable(module, global, StorageClass::UniformConstant,
                                                  WithoutLayout(module, module.PointeeOf(global)));
    names[replacements[global]] = lowering::HostName(module, global);
  }
  lowering::ReplaceVariables(module, replacements);
  return names;
}

std::string_view SpaceOf(const Module& module, Value global) {
  if (module[global].op != Op::Variable) return {};
  if (module.StorageOf(global) == StorageClass::AtomicCounter) return "atomic_counter_buffer";
  const auto kind = lowering::ResourceKindOf(module, global);
  if (!kind) return module.StorageOf(global) == StorageClass::UniformConstant ? kLocationSpace : "";
  if (kind == ResourceKind::kUniformBuffer) return "uniform_block";
  if (kind == ResourceKind::kStorageBuffer) return "storage_block";
  const bool is_image =
      kind == ResourceKind::kStorageImage || kind == ResourceKind::kStorageTexelBuffer;
  return is_image ? "image_unit" : "texture_unit";
}

// Equal for types that OpenGL's linker takes as the same.
void AppendTypeKey(const Module& module, Type type, std::string& key) {
  const TypeInfo& info = module[type];
  const ImageShape& image = info.image;
  key += fmt::format("({} {} {} {} {} {} {} {} {} {}", Name(info.op), info.name, info.count,
                     info.bits, info.is_signed, Name(image.dim), image.depth, image.arrayed,
                     image.multisampled, Name(image.format));
  if (info.element && !info.is_pointer()) AppendTypeKey(module, info.element, key);
  for (const StructMember& member : info.members) {
    key += member.name;
    for (const auto& [kind, value] : member.decorations) {
      key += fmt::format(" {}={}", Name(kind), value.value_or(0));
    }
    AppendTypeKey(module, member.type, key);
  }
  key += ')';
}

// Takes the scalars that it needs from the front of `bits`.
Value ConstantFromBits(Module& module, Type type, std::span<const uint64_t>& bits) {
  if (module[type].is_scalar()) {
    if (bits.empty()) return module.Zero(type);
    return module.Scalar(type, std::exchange(bits, bits.subspan(1))[0]);
  }
  std::vector<Value> parts;
  for (uint32_t index = 0; index < module.types.PartCount(type); ++index) {
    parts.push_back(ConstantFromBits(module, module.types.Part(type, index), bits));
  }
  return module.Intern(Op::ConstantComposite, type, parts);
}

uint32_t UniformLocations(const Module& module, Type type) {
  const TypeInfo& element = module[module.types.WithoutArrays(type)];
  uint32_t count = element.is_struct() ? 0 : 1;
  for (const StructMember& member : element.members) count += UniformLocations(module, member.type);
  return count * lowering::ElementCount(module, type);
}

uint32_t SlotCount(const OpenGlUniform& uniform) {
  const auto& [module, variable] = uniform.declarations[0];
  const Type type = module->PointeeOf(variable);
  if (uniform.placement.space == kLocationSpace) return UniformLocations(*module, type);
  return module->StorageOf(variable) == StorageClass::AtomicCounter
             ? 1
             : lowering::ElementCount(*module, type);
}

void SetSlot(OpenGlUniform& uniform, std::optional<uint32_t> slot) {
  uniform.placement.slot = slot;
  const Decoration kind =
      uniform.placement.space == kLocationSpace ? Decoration::Location : Decoration::Binding;
  for (const auto& [module, variable] : uniform.declarations) {
    Decorations& decorations = module->symbol(variable).decorations;
    decorations.Remove(kind);
    if (slot) decorations.Set(kind, slot);
  }
}

auto DescriptorOf(const Placement& placement) {
  return std::tuple(placement.set, placement.binding, placement.sampler_set,
                    placement.sampler_binding, placement.sampler_element, placement.space);
}

class OpenGlLowerer {
 public:
  OpenGlLowerer(Dialect dialect, const OpenGlOptions& options, Diagnostics& diagnostics)
      : from_vulkan_(dialect == Dialect::kVulkan), options_(options), diagnostics_(diagnostics) {}

  void AddStage(Module& module) {
    for (const auto& [capability, what] : kVulkanOnly) {
      if (module.Has(capability))
        Refuse(diagnostics_, module[module.entry].position, "OpenGL", what);
    }
    if (options_.for_spirv) MakeBoolsInts(module);
    const auto samplers = lowering::CombineSamplers(module, diagnostics_);
    const auto block_names = MakeBlocksLoose(module, from_vulkan_ && !options_.has_uniform_blocks);
    for (const Value global : module.globals) {
      const std::string_view space = SpaceOf(module, global);
      if (space.empty()) continue;
      Placement placement{.name = block_names[global], .space = std::string(space)};
      if (placement.name.empty()) placement.name = lowering::HostName(module, global);
      if (const Value sampler = samplers[global].variable) {
        const Decorations& decorations = module.symbol(sampler).decorations;
        placement.sampler_set = decorations.Get(Decoration::DescriptorSet).value_or(0);
        placement.sampler_binding = decorations.Get(Decoration::Binding);
        placement.sampler_element = samplers[global].element;
      }
      AddDeclaration(module, global, std::move(placement));
    }
  }

  std::vector<OpenGlUniform> Finish() && {
    if (from_vulkan_) {
      NumberBySetAndBinding();
    } else {
      for (OpenGlUniform& uniform : uniforms_) KeepWhatIsWritten(uniform);
    }
    return std::move(uniforms_);
  }

 private:
  void AddDeclaration(Module& module, Value variable, Placement placement) {
    Decorations& decorations = module.symbol(variable).decorations;
    placement.binding = decorations.Get(Decoration::Binding);
    if (placement.binding) {
      placement.set = decorations.Get(Decoration::DescriptorSet).value_or(0);
    } else {
      placement.kind = Placement::Kind::kUniform;
    }
    decorations.Remove(Decoration::DescriptorSet);
    decorations.Remove(Decoration::Binding);
    if (from_vulkan_ || !options_.for_spirv) decorations.Remove(Decoration::Location);
    if (placement.space == kLocationSpace) placement.slot = decorations.Get(Decoration::Location);
    std::string key = placement.space + placement.name;
    if (from_vulkan_) {
      key += fmt::format(" {}", module[variable].flags & kRelaxed);
      for (const auto& entry : decorations) key += Name(entry.kind);
      AppendTypeKey(module, module.PointeeOf(variable), key);
    }
    const auto [known, is_new] = indices_.try_emplace(
        {std::move(key), DescriptorOf(from_vulkan_ ? placement : Placement{})}, uniforms_.size());
    if (is_new) uniforms_.push_back({std::move(placement)});
    uniforms_[known->second].declarations.push_back({&module, variable});
  }

  static void KeepWhatIsWritten(OpenGlUniform& uniform) {
    for (const auto& [module, variable] : uniform.declarations) {
      Symbol& symbol = module->symbol(variable);
      if (symbol.declaration == nullptr) continue;
      std::span<const uint64_t> bits = symbol.declaration->initial_value;
      if (!bits.empty())
        module->SetArgs(variable, {ConstantFromBits(*module, module->PointeeOf(variable), bits)});
      const Qualifiers& written = symbol.declaration->qualifiers;
      if (written.binding) symbol.decorations.Set(Decoration::Binding, written.binding);
      if (written.location) symbol.decorations.Set(Decoration::Location, written.location);
      const auto& slot =
          uniform.placement.space == kLocationSpace ? written.location : written.binding;
      if (slot) uniform.placement.slot = slot;
    }
  }

  void NumberBySetAndBinding() {
    std::ranges::stable_sort(uniforms_, {}, [](const OpenGlUniform& uniform) {
      return DescriptorOf(uniform.placement);
    });
    std::map<std::string, uint32_t> ends;  // By space.
    const Placement* previous = nullptr;
    for (OpenGlUniform& uniform : uniforms_) {
      if (uniform.placement.space == kLocationSpace) continue;
      uint32_t& end = ends[uniform.placement.space];
      const bool same =
          previous != nullptr && DescriptorOf(*previous) == DescriptorOf(uniform.placement);
      const uint32_t slot = same ? previous->slot.value_or(0) : end;
      SetSlot(uniform, slot);
      end = std::max(end, slot + SlotCount(uniform));
      previous = &uniform.placement;
    }
  }

  bool from_vulkan_;
  const OpenGlOptions& options_;
  Diagnostics& diagnostics_;
  std::vector<OpenGlUniform> uniforms_;
  std::map<std::pair<std::string, decltype(DescriptorOf({}))>, size_t> indices_;
};

}  // namespace

std::vector<OpenGlUniform> LowerToOpenGl(Program& program, const OpenGlOptions& options,
                                         Diagnostics& diagnostics) {
  OpenGlLowerer lowerer(program.dialect, options, diagnostics);
  for (LinkedStage& stage : program.stages) lowerer.AddStage(stage.module);
  return std::move(lowerer).Finish();
}

void NumberEveryUniform(std::vector<OpenGlUniform>& uniforms) {
  std::map<std::string, uint32_t> ends;  // By space.
  uint32_t& locations = ends[std::string(kLocationSpace)];
  for (const OpenGlUniform& uniform : uniforms) {
    uint32_t& end = ends[uniform.placement.space];
    if (uniform.placement.slot) end = std::max(end, *uniform.placement.slot + SlotCount(uniform));
    // A sampler or an image has locations besides its units.
    const auto& [module, variable] = uniform.declarations[0];
    if (const auto location = module->symbol(variable).decorations.Get(Decoration::Location)) {
      locations =
          std::max(locations, *location + UniformLocations(*module, module->PointeeOf(variable)));
    }
  }
  for (OpenGlUniform& uniform : uniforms) {
    if (uniform.placement.slot) continue;
    uint32_t& end = ends[uniform.placement.space];
    SetSlot(uniform, end);
    end += SlotCount(uniform);
  }
}

}  // namespace glsl_link::codegen
