// Different resources do not claim one place: a uniform location, a counter's bytes, a descriptor.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "linker/rules/rules.h"
#include "linker/rules/wording.h"

namespace glsl_link::linker {
namespace {

using namespace ir;
using TypeKind = DeclaredType::Kind;

struct Run {
  uint32_t space;
  uint64_t first;
  uint64_t end;
  const Global* owner;
};

// Calls `report(later, earlier)` for each run that starts inside another of its space.
template <typename Report>
void ForEachOverlap(std::vector<Run>& runs, const Report& report) {
  std::ranges::stable_sort(runs, {},
                           [](const Run& run) { return std::pair(run.space, run.first); });
  const Run* furthest = nullptr;
  for (const Run& run : runs) {
    const bool same_space = furthest != nullptr && furthest->space == run.space;
    if (same_space && run.first < furthest->end) report(run, *furthest);
    if (!same_space || run.end > furthest->end) furthest = &run;
  }
}

void ReportClash(std::string_view rule, Severity severity, const Run& later, const Run& earlier,
                 const std::string& place, Diagnostics& diagnostics) {
  diagnostics
      .Add({severity, rule, later.owner->position,
            fmt::format("{} overlaps '{}' at {}", Describe(*later.owner),
                        earlier.owner->link_name(), place)})
      .AddNote(earlier.owner->position,
               fmt::format("'{}' is declared here", earlier.owner->link_name()));
}

void CheckOpenGlResources(const ProgramScope& program, Diagnostics& diagnostics) {
  std::vector<Run> locations;
  std::vector<Run> counters;
  std::vector<Run> blocks;
  for (const Resource& resource : program.resources) {
    const Qualifiers& qualifiers = resource->qualifiers;
    const auto run = [&](uint32_t space, uint64_t first, uint64_t count) {
      return Run{space, first, first + count, &*resource};
    };
    if (qualifiers.location) {
      locations.push_back(run(0, *qualifiers.location, UniformLocationCount(resource->type)));
    }
    if (resource->type.kind == TypeKind::kAtomicCounter) {
      counters.push_back(run(qualifiers.binding.value_or(0), qualifiers.offset.value_or(0),
                             uint64_t{4} * ElementCount(resource->type)));
    } else if (resource->is_block() && qualifiers.binding) {
      blocks.push_back(run(static_cast<uint32_t>(resource->storage), *qualifiers.binding,
                           ElementCount(resource->type)));
    }
  }
  // uniform-location-overlap (GLSL 4.4.3): even a uniform that is never used holds its locations.
  ForEachOverlap(locations, [&](const Run& later, const Run& earlier) {
    ReportClash("uniform-location-overlap", Severity::kError, later, earlier,
                fmt::format("location {}", later.first), diagnostics);
  });
  // atomic-counter-overlap (GLSL 4.4.7).
  ForEachOverlap(counters, [&](const Run& later, const Run& earlier) {
    ReportClash("atomic-counter-overlap", Severity::kError, later, earlier,
                fmt::format("binding {}, offset {}", later.space, later.first), diagnostics);
  });
  // block-binding-shared (GLSL 4.4.5). Drivers let it pass, and both blocks see one buffer.
  ForEachOverlap(blocks, [&](const Run& later, const Run& earlier) {
    ReportClash("block-binding-shared", Severity::kWarning, later, earlier,
                fmt::format("binding {}", later.first), diagnostics);
  });
}

// A texture and a sampler may each be one half of a combined image sampler.
std::string_view DescriptorKindOf(const Global& resource) {
  const std::string& name = resource.type.name;
  if (resource.is_block()) {
    return resource.storage == Storage::kBuffer ? "a storage buffer" : "a uniform buffer";
  }
  const bool texels = name.ends_with("Buffer");
  if (resource.type.kind == TypeKind::kImage)
    return texels ? "a storage texel buffer" : "a storage image";
  if (resource.type.kind != TypeKind::kSampler) return "an acceleration structure";
  if (name.find("subpassInput") != std::string::npos) return "an input attachment";
  return texels ? "a uniform texel buffer" : "a sampled image";
}

// descriptor-type (Vulkan, "DescriptorSet and Binding Assignment"). A stage may see one mutable
// descriptor as several kinds of image, and pick one as it runs. In OpenGL each kind has bindings
// of its own, so without --dialect nobody can tell which wiring is meant: dialect-ambiguous.
void ReportDescriptorClash(const StageGlobal& here, const StageGlobal& there,
                           const ProgramScope& program, Diagnostics& diagnostics) {
  Diagnostic clash{Severity::kError, "descriptor-type", here->position,
                   fmt::format("'{}' is {}, but '{}' on the same binding {} is {}",
                               here->link_name(), DescriptorKindOf(*here), there->link_name(),
                               here->qualifiers.binding.value_or(0), DescriptorKindOf(*there))};
  if (!program.options->dialect_given && program.CouldFollow(Dialect::kOpenGl)) {
    clash.rule = "dialect-ambiguous";
    clash.text += "; OpenGL keeps the two apart, so say --dialect=opengl or --dialect=vulkan";
  } else if (!here->is_block() && !there->is_block() &&
             here.origins[0].unit->stage() == there.origins[0].unit->stage()) {
    clash.severity = Severity::kWarning;
  }
  diagnostics.Add(std::move(clash))
      .AddNote(there->position, fmt::format("'{}' is declared here", there->link_name()));
}

const StageGlobal* FindUser(const Resource& resource) {
  for (const StageGlobal* global : resource.stages) {
    if (FirstUse(**global)) return global;
  }
  return nullptr;
}

void CheckDescriptors(const ProgramScope& program, Diagnostics& diagnostics) {
  std::map<std::pair<uint32_t, uint32_t>, const StageGlobal*> holders;
  for (const Resource& resource : program.resources) {
    const StageGlobal* user = FindUser(resource);
    if (user == nullptr || !resource->qualifiers.binding) continue;
    const std::pair place(resource->qualifiers.set.value_or(0), *resource->qualifiers.binding);
    const StageGlobal& holder = *holders.try_emplace(place, user).first->second;
    if (&holder != user && DescriptorKindOf(*holder) != DescriptorKindOf(**user)) {
      ReportDescriptorClash(*user, holder, program, diagnostics);
    }
  }
}

// push-constant-blocks (GLSL 4.4.3) and input-attachment-index (GLSL 4.4.9).
void CheckOnePerStage(const StageScope& stage, Diagnostics& diagnostics) {
  const Global* push_constants = nullptr;
  std::vector<Run> attachments;
  for (const StageGlobal& global : stage.globals) {
    const Origin& origin = global.origins[0];
    if (global->storage == Storage::kUniform && global->type.kind == TypeKind::kSampler &&
        FirstUse(*global)) {
      const Decorations& decorations =
          origin.unit->module.symbol(origin.global->variable).decorations;
      if (const std::optional<uint32_t> index = decorations.Get(Decoration::InputAttachmentIndex)) {
        attachments.push_back({0, *index, uint64_t{*index} + 1, &*global});
      }
    }
    if (global->storage != Storage::kPushConstant) continue;
    if (push_constants == nullptr) push_constants = &*global;
    if (push_constants == &*global) continue;
    diagnostics
        .Error("push-constant-blocks", global->position,
               fmt::format("'{}' is a second push constant block in the {} stage",
                           global->link_name(), Name(stage.stage)))
        .AddNote(push_constants->position, "the first is here");
  }
  // The depth and the stencil of one attachment share its index.
  ForEachOverlap(attachments, [&](const Run& later, const Run& earlier) {
    ReportClash("input-attachment-index", Severity::kWarning, later, earlier,
                fmt::format("input_attachment_index {}", later.first), diagnostics);
  });
}

// shared-blocks (GL_EXT_shared_memory_block): blocks lie over all of the shared memory.
void CheckSharedMemory(const StageScope& stage, Diagnostics& diagnostics) {
  const Global* first = nullptr;
  for (const StageGlobal& global : stage.globals) {
    if (global->storage != Storage::kShared) continue;
    if (first == nullptr) first = &*global;
    if (global->is_block() == first->is_block()) continue;
    diagnostics
        .Error("shared-blocks", global->position,
               "a stage cannot have both shared blocks and shared variables outside them")
        .AddNote(first->position, fmt::format("'{}' is declared here", first->link_name()));
    return;
  }
}

const StageGlobal* FindPayload(const StageScope* stage) {
  if (stage == nullptr) return nullptr;
  const auto payload = std::ranges::find_if(stage->globals, [](const StageGlobal& global) {
    return global->storage == Storage::kTaskPayload;
  });
  return payload == stage->globals.end() ? nullptr : &*payload;
}

// task-payload (GL_EXT_mesh_shader): the mesh stage reads what the task stage wrote.
void CheckTaskPayload(const ProgramScope& program, Diagnostics& diagnostics) {
  const StageScope* task = program.Find(Stage::kTask);
  const StageGlobal* read = FindPayload(program.Find(Stage::kMesh));
  if (task == nullptr || read == nullptr || !FirstUse(**read)) return;
  const StageGlobal* written = FindPayload(task);
  if (written == nullptr) {
    diagnostics.Error("task-payload", (*read)->position,
                      fmt::format("{} is read, but the task stage has none", Describe(**read)));
  } else if (const auto difference = CompareTypes((*read)->type, (*written)->type, Names::kNone)) {
    ReportDifference("task-payload", read->origins[0], written->origins[0], *difference,
                     diagnostics);
  }
}

}  // namespace

void CheckResources(const ProgramScope& program, Diagnostics& diagnostics) {
  CheckTaskPayload(program, diagnostics);
  for (const StageScope& stage : program.stages) CheckSharedMemory(stage, diagnostics);
  if (program.is_opengl()) {
    CheckOpenGlResources(program, diagnostics);
    return;
  }
  CheckDescriptors(program, diagnostics);
  for (const StageScope& stage : program.stages) CheckOnePerStage(stage, diagnostics);
}

}  // namespace glsl_link::linker
