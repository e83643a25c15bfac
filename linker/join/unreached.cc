// A library's function that nobody calls must not change the stage: a gl_FragDepth that is declared
// and never written makes the depth undefined, and a capability asks for a feature of the device.
#include <algorithm>
#include <utility>

#include "ir/walk.h"
#include "linker/join/join.h"

namespace glsl_link::linker {
namespace {

using namespace ir;

void RemoveUnusedBuiltIns(const StageScope& stage, JoinedStage& joined) {
  Module& module = joined.module;
  const ValueMap<bool> used = FindUsedValues(module);
  for (size_t index = 0; index < stage.globals.size(); ++index) {
    const StageGlobal& global = stage.globals[index];
    const Value variable = joined.variables[index];
    const bool is_of_main = global.origins[0].unit_index == stage.entry.unit;
    if (!global->built_in || global->is_block() || is_of_main || used[variable]) continue;
    const Decorations& decorations = std::as_const(module).symbol(variable).decorations;
    if (decorations.Has(Decoration::XfbBuffer)) continue;
    std::erase(module.globals, std::exchange(joined.variables[index], {}));
    if (decorations.built_in() != BuiltIn::FragDepth) continue;
    std::erase_if(module.modes,
                  [](const Mode& mode) { return Name(mode.kind).starts_with("Depth"); });
  }
}

bool HasScalarType(const Module& module, Op op, uint8_t bits) {
  for (uint32_t index = 1; index < module.types.size(); ++index) {
    if (module[Type{index}].op == op && module[Type{index}].bits == bits) return true;
  }
  return false;
}

bool HasBuiltInNamedLike(const Module& module, std::string_view part) {
  return std::ranges::any_of(module.globals, [&](Value global) {
    const std::optional<BuiltIn> built_in = module.symbol(global).decorations.built_in();
    return built_in && Name(*built_in).find(part) != std::string_view::npos;
  });
}

bool MayShadeBySample(const Module& module, const StageScope& stage) {
  const auto is_sampled = [](const auto& declaration) { return declaration.qualifiers.sample; };
  return HasBuiltInNamedLike(module, "Sample") ||
         std::ranges::any_of(stage.globals, [&](const StageGlobal& global) {
           return is_sampled(*global) || std::ranges::any_of(global->type.members, is_sampled);
         });
}

bool UsesSubgroups(const Module& module) {
  bool uses = HasBuiltInNamedLike(module, "Subgroup");
  ForEachInstruction(module, [&](Value value) {
    uses = uses || Name(module[value].op).starts_with("GroupNonUniform");
  });
  return uses;
}

bool HoldsFormatlessImage(const Module& module, Type type) {
  const TypeInfo& info = module[module.types.WithoutArrays(type)];
  if (info.op == Op::TypeImage) {
    return info.image.sampled == 2 && info.image.dim != Dim::SubpassData &&
           info.image.format == ImageFormat::Unknown;
  }
  return std::ranges::any_of(
      info.members, [&](const auto& member) { return HoldsFormatlessImage(module, member.type); });
}

// SpecializeImageParameters may have replaced all the functions that access an image of no format.
void RemoveFormatlessAccess(Module& module) {
  const auto is_formatless = [](Capability capability) {
    return capability == Capability::StorageImageReadWithoutFormat ||
           capability == Capability::StorageImageWriteWithoutFormat;
  };
  const auto has_image = [&](Value value) {
    return module[module.TypeOf(value)].op == Op::TypePointer &&
           HoldsFormatlessImage(module, module.PointeeOf(value));
  };
  if (std::ranges::none_of(module.capabilities, is_formatless) ||
      std::ranges::any_of(module.globals, has_image)) {
    return;
  }
  std::erase_if(module.capabilities, is_formatless);
  std::erase_if(module.functions, [&](FunctionId id) {
    return std::ranges::any_of(module[id].region.parameters, has_image);
  });
}

// A capability that is not listed here stays.
bool IsNeeded(Capability capability, const Module& module, const StageScope& stage) {
  switch (capability) {
    case Capability::Float16:
      return HasScalarType(module, Op::TypeFloat, 16);
    case Capability::Float64:
      return HasScalarType(module, Op::TypeFloat, 64);
    case Capability::Int8:
      return HasScalarType(module, Op::TypeInt, 8);
    case Capability::Int16:
      return HasScalarType(module, Op::TypeInt, 16);
    case Capability::Int64:
      return HasScalarType(module, Op::TypeInt, 64);
    case Capability::SampleRateShading:
      return MayShadeBySample(module, stage);
    default:
      return !Name(capability).starts_with("GroupNonUniform") || UsesSubgroups(module);
  }
}

}  // namespace

void RemoveTracesOfUnreachedCode(const StageScope& stage, JoinedStage& joined) {
  Module& module = joined.module;
  RemoveFormatlessAccess(module);
  if (stage.units.size() == 1) return;
  RemoveUnusedBuiltIns(stage, joined);
  std::erase_if(module.capabilities,
                [&](Capability each) { return !IsNeeded(each, module, stage); });
}

}  // namespace glsl_link::linker
