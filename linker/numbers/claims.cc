// Lists what each declaration of a program asks of the layout.
#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "linker/numbers/numbers.h"
#include "linker/scope/interface.h"

namespace glsl_link::linker {
namespace {

using namespace ir;
using Space = Layout::Space;

uint8_t BitOf(Stage stage) { return 1U << static_cast<unsigned>(stage); }

// An array counts once, as it is one descriptor array.
uint32_t OpaqueMemberCount(const DeclaredType& type) {
  uint32_t count = IsOpaque(type) ? 1 : 0;
  for (const Member& member : type.members) count += OpaqueMemberCount(member.type);
  return count;
}

class ClaimCollector {
 public:
  explicit ClaimCollector(const ProgramScope& program) : program_(program) {}

  void AddResource(const Resource& resource) {
    const Global& global = *resource;
    if (global.storage == Storage::kPushConstant) return;
    if (global.is_block() || OpaqueMemberCount(global.type) > 0) AddBinding(resource);
    if (global.is_block() || !program_.is_opengl()) return;
    if (const uint32_t count = UniformLocationCount(global.type); count > 0 && !global.built_in) {
      Add(resource, {.space = Space::kUniformLocation,
                     .name = global.name,
                     .number = global.qualifiers.location,
                     .size = count});
    }
    if (const Extent extent = ExtentInBlock(global.type, Packing::kStd140); extent.size > 0) {
      Add(resource, {.space = Space::kUniformOffset,
                     .name = global.name,
                     .size = extent.size,
                     .alignment = extent.alignment});
    }
  }

  void AddDefaultBlock() {
    Layout::Entry block{.name = std::string(Layout::kDefaultBlock)};
    for (const Claim& claim : claims_) {
      if (claim.entry.space == Space::kUniformOffset) block.stages |= claim.entry.stages;
    }
    claims_.push_back({std::move(block)});
  }

  void AddInterface(StageScope& stage, Storage storage, Space space) {
    for (StageGlobal& global : stage.globals) {
      if (!IsUserVarying(*global, storage)) continue;
      if (HasMemberLocations(*global)) {
        AddLocatedMembers(global, stage, space);
      } else {
        AddLocations(global, stage, space);
      }
    }
  }

  // OpenGL's legacy attributes become ordinary ones, after the user's.
  void AddLegacyAttributes(const StageScope& stage) {
    for (const StageGlobal& global : stage.globals) {
      const Origin& origin = global.origins[0];
      if (!global->built_in || global->storage != Storage::kIn ||
          origin.unit->module.symbol(origin.global->variable).decorations.built_in()) {
        continue;
      }
      claims_.push_back(
          {{.space = Space::kAttribute, .name = global->name, .stages = BitOf(stage.stage)},
           &*global});
    }
  }

  std::vector<Claim> Take() { return std::move(claims_); }

 private:
  void Add(const Resource& resource, Layout::Entry entry) {
    entry.written = entry.number.has_value();
    for (const StageGlobal* global : resource.stages) {
      entry.stages |= BitOf(global->origins[0].unit->stage());
    }
    claims_.push_back({std::move(entry), &*resource, resource.stages});
  }

  void AddBinding(const Resource& resource) {
    const Global& global = *resource;
    const Qualifiers& qualifiers = global.qualifiers;
    Layout::Entry entry{.name = global.link_name(), .set = qualifiers.set.value_or(0)};
    if (program_.is_opengl()) {
      // There, each element of an array has a binding of its own.
      const bool is_counter = global.type.kind == DeclaredType::Kind::kAtomicCounter;
      if (!is_counter) entry.size = ElementCount(global.type);
      if (global.type.kind == DeclaredType::Kind::kStruct)
        entry.size = OpaqueMemberCount(global.type);
      entry.preferred = is_counter ? qualifiers.binding.value_or(0) : qualifiers.binding;
    } else {
      entry.number = qualifiers.binding;
    }
    if (entry.preferred) {
      entry.name = fmt::format("{} {}", OpenGlBindingSpace(global), *entry.preferred);
    } else if (!entry.number && !open_bindings_.insert(global.link_name()).second) {
      // A uniform block, a buffer block and a sampler may have one name.
      entry.name = fmt::format("{} {}", OpenGlBindingSpace(global), entry.name);
    }
    Add(resource, std::move(entry));
  }

  void AddLocations(StageGlobal& global, const StageScope& stage, Space space) {
    claims_.push_back({{.space = space,
                        .name = global->link_name(),
                        .number = global.location,
                        .size = LocationCount(global.PerVertexType()),
                        .stages = BitOf(stage.stage),
                        .written = global.location.has_value()},
                       &*global,
                       {&global}});
  }

  void AddLocatedMembers(const StageGlobal& global, const StageScope& stage, Space space) {
    std::vector<Varying> members;
    AppendVaryings(global, members);
    for (const Varying& member : members) {
      claims_.push_back({{.space = space,
                          .name = member.Name(),
                          .number = member.location,
                          .size = LocationCount(member.type),
                          .stages = BitOf(stage.stage),
                          .written = true},
                         &*global});
    }
  }

  const ProgramScope& program_;
  std::vector<Claim> claims_;
  std::unordered_set<std::string_view> open_bindings_;
};

}  // namespace

std::string_view OpenGlBindingSpace(const Global& resource) {
  if (resource.storage == Storage::kBuffer) return "buffer block";
  if (resource.is_block()) return "uniform block";
  if (resource.type.kind == DeclaredType::Kind::kImage) return "image unit";
  if (resource.type.kind == DeclaredType::Kind::kAtomicCounter) return "atomic counter buffer";
  return "texture unit";
}

std::vector<Claim> CollectClaims(ProgramScope& program, bool with_outer_varyings) {
  ClaimCollector collector(program);
  for (const Resource& resource : program.resources) collector.AddResource(resource);
  if (program.is_opengl()) collector.AddDefaultBlock();
  for (StageScope& stage : program.stages) {
    if (stage.stage == Stage::kVertex) {
      collector.AddInterface(stage, Storage::kIn, Space::kAttribute);
      collector.AddLegacyAttributes(stage);
    } else if (with_outer_varyings && program.ProducerOf(stage) == nullptr) {
      collector.AddInterface(stage, Storage::kIn, Space::kVarying);
    }
    if (stage.stage == Stage::kFragment) {
      collector.AddInterface(stage, Storage::kOut, Space::kFragmentOutput);
    } else if (with_outer_varyings && program.ConsumerOf(stage) == nullptr) {
      collector.AddInterface(stage, Storage::kOut, Space::kVarying);
    }
  }
  return collector.Take();
}

}  // namespace glsl_link::linker
