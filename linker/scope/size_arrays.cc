// Gives each array that no file sizes the length that its highest constant index needs (GLSL 4.60,
// 4.1.9), or that the stage's qualifiers give it. Runtime arrays stay as they are.
#include <algorithm>

#include "linker/scope/scope.h"

namespace glsl_link::linker {
namespace {

using namespace ir;

uint32_t LengthInUse(const Use& use) { return std::max(use.highest_index + 1, 1); }

// A built-in input, such as gl_ClipDistance, is as long as the output that feeds it.
uint32_t LengthFromProducer(const Global& global, std::string_view name,
                            const StageScope* producer) {
  if (!global.built_in || global.storage != Storage::kIn || producer == nullptr) return 1;
  const std::optional<BuiltInVariable> output = FindBuiltIn(*producer, Storage::kOut, name);
  return output ? ElementCount(*output->type) : 1;
}

uint32_t DefaultPerVertexLength(const StageScope& stage, const Limits& limits) {
  return stage.stage == Stage::kFragment ? 3 : limits[Limit::kMaxPatchVertices];
}

void SizeMembers(StageGlobal& global, const StageScope* producer) {
  const size_t count = global->type.members.size();
  for (size_t index = 0; index < count; ++index) {
    const bool is_runtime = global->storage == Storage::kBuffer && index + 1 == count;
    if (is_runtime || !IsUnsized(global->type.members[index].type)) continue;
    Member& member = global.Edit().type.members[index];
    member.type.dimensions[0] =
        std::max(LengthInUse(member.use), LengthFromProducer(*global, member.name, producer));
  }
}

void SizeGlobal(StageGlobal& global, const StageScope& stage, const ProgramScope& program) {
  const StageScope* producer = program.ProducerOf(stage);
  if (global->is_block()) SizeMembers(global, producer);
  if (!IsUnsized(global->type)) return;
  if (global.is_per_vertex()) {
    global.Edit().type.dimensions[0] =
        PerVertexLength(*global, stage).value_or(DefaultPerVertexLength(stage, *program.limits));
  } else if (!IsResource(*global) || !global->use.indexed_dynamically) {
    global.Edit().type.dimensions[0] =
        std::max(LengthInUse(global->use), LengthFromProducer(*global, global->name, producer));
  }
}

}  // namespace

void SizeArrays(ProgramScope& program) {
  for (StageScope& stage : program.stages) {
    for (StageGlobal& global : stage.globals) {
      // SPIR-V has no implicit sizes.
      if (!IsSpirv(*global.origins[0].unit)) SizeGlobal(global, stage, program);
    }
  }
}

}  // namespace glsl_link::linker
