// An array whose size comes from another file, another stage or the stage's qualifiers is large
// enough for each file's use of it.
#include <fmt/core.h>

#include <algorithm>

#include "linker/rules/rules.h"
#include "linker/rules/wording.h"

namespace glsl_link::linker {
namespace {

using namespace ir;

// array-index (GLSL 4.1.9). Of a variable or of a block's member.
template <typename Declaration>
Diagnostic* CheckIndex(const Declaration& own, const Declaration& merged,
                       Diagnostics& diagnostics) {
  if (!IsUnsized(own.type) || merged.type.dimensions.empty() || IsUnsized(merged.type))
    return nullptr;
  const uint32_t length = merged.type.dimensions[0];
  if (own.use.highest_index < 0 || static_cast<uint32_t>(own.use.highest_index) < length)
    return nullptr;
  const Position used = own.use.read ? own.use.read : own.use.written;
  return &diagnostics.Error("array-index", own.position ? own.position : used,
                            fmt::format("'{}' is indexed with {}, but has only {} elements",
                                        own.name, own.use.highest_index, length));
}

const StageQualifier* SizingQualifier(const StageScope& stage) {
  if (stage.stage == Stage::kGeometry) return stage.FindQualifier("input primitive");
  return stage.FindQualifier(stage.stage == Stage::kTessControl ? "vertices" : "max_vertices");
}

void CheckIndices(const StageGlobal& global, std::span<const Origin> origins,
                  const StageScope* stage, Diagnostics& diagnostics) {
  for (const Origin& origin : global.origins) {
    if (Diagnostic* error = CheckIndex(*origin.global, *global, diagnostics)) {
      const auto sized = std::ranges::find_if(
          origins, [](const Origin& other) { return !IsUnsized(other.global->type); });
      if (sized != origins.end()) {
        error->AddNote(PositionOf(*sized), "its size is declared here");
      } else if (const StageQualifier* qualifier = stage ? SizingQualifier(*stage) : nullptr) {
        error->AddNote(qualifier->position, "its size follows from this");
      }
    }
    const std::vector<Member>& own = origin.global->type.members;
    const std::vector<Member>& merged = global->type.members;
    for (size_t index = 0; index < std::min(own.size(), merged.size()); ++index) {
      if (own[index].name == merged[index].name) CheckIndex(own[index], merged[index], diagnostics);
    }
  }
}

// per-vertex-size (GLSL 4.4.1.2, 4.4.2.2).
void CheckPerVertexSize(const StageGlobal& global, const StageScope& stage,
                        Diagnostics& diagnostics) {
  if (stage.stage == Stage::kMesh || !global.is_per_vertex()) return;
  const std::optional<uint32_t> length = PerVertexLength(*global, stage);
  for (const Origin& origin : global.origins) {
    const DeclaredType& type = origin.global->type;
    if (!length || type.dimensions.empty() || IsUnsized(type) || type.dimensions[0] == *length)
      continue;
    diagnostics
        .Error("per-vertex-size", PositionOf(origin),
               fmt::format("{} has {} elements, but the {} has {} vertices", Describe(*global),
                           type.dimensions[0],
                           stage.stage == Stage::kGeometry ? "input primitive" : "output patch",
                           *length))
        .AddNote(SizingQualifier(stage)->position, "that is declared here");
  }
}

// array-unsized (GLSL 4.1.9): only a buffer's last member may get its size at run time. Compilers
// for Vulkan give a member that nothing indexes one element.
void CheckBufferMembers(const Resource& resource, std::span<const Origin> origins,
                        const ProgramScope& program, Diagnostics& diagnostics) {
  const std::vector<Member>& members = resource->type.members;
  for (size_t index = 0; index + 1 < members.size(); ++index) {
    const bool no_file_sizes_it = std::ranges::all_of(origins, [&](const Origin& origin) {
      const std::vector<Member>& own = origin.global->type.members;
      return index < own.size() && IsUnsized(own[index].type);
    });
    if (!no_file_sizes_it) continue;
    const bool is_dynamic = std::ranges::any_of(origins, [&](const Origin& origin) {
      return origin.global->type.members[index].use.indexed_dynamically;
    });
    if (!is_dynamic && (members[index].use.highest_index >= 0 || !program.is_opengl())) continue;
    diagnostics.Error("array-unsized", members[index].position,
                      fmt::format("'{}.{}' needs a size: only the last member of a buffer block "
                                  "gets one at run time",
                                  resource->link_name(), members[index].name));
  }
}

}  // namespace

void CheckArraySizes(const ProgramScope& program, Diagnostics& diagnostics) {
  // A global with an implicit size has been merged, if only to size it.
  for (const StageScope& stage : program.stages) {
    for (const StageGlobal& global : stage.globals) {
      if (!global.merged || IsResource(*global)) continue;
      CheckIndices(global, global.origins, &stage, diagnostics);
    }
    for (const StageGlobal& global : stage.globals) CheckPerVertexSize(global, stage, diagnostics);
  }
  for (const Resource& resource : program.resources) {
    if (std::ranges::none_of(resource.stages,
                             [](const StageGlobal* each) { return each->merged != nullptr; })) {
      continue;
    }
    const std::vector<Origin> origins = resource.Origins();
    for (const StageGlobal* global : resource.stages)
      CheckIndices(*global, origins, nullptr, diagnostics);
    if (resource->storage == Storage::kBuffer)
      CheckBufferMembers(resource, origins, program, diagnostics);
  }
}

}  // namespace glsl_link::linker
