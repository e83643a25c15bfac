// The vertex streams that a geometry stage emits to.
#include <fmt/core.h>

#include "ir/walk.h"
#include "linker/rules/rules.h"

namespace glsl_link::linker {
namespace {

using namespace ir;

// Returns whether the stream may be used.
bool CheckStream(int32_t stream, Position position, const StageScope& stage,
                 const ProgramScope& program, Diagnostics& diagnostics) {
  const int32_t limit = (*program.limits)[Limit::kMaxVertexStreams];
  if (stream < 0 || stream >= limit) {  // stream-range (GLSL 8.13).
    diagnostics.Error(
        "stream-range", position,
        fmt::format("there is no stream {}: they go from 0 to {}", stream, limit - 1));
    return false;
  }
  // stream-primitive (GLSL 8.13). For Vulkan that depends on the device.
  const StageQualifier* primitive = stage.FindQualifier("output primitive");
  if (stream == 0 || !program.is_opengl() || primitive == nullptr || primitive->value == "points") {
    return true;
  }
  diagnostics
      .Error("stream-primitive", position,
             fmt::format("stream {} needs the output primitive to be points, but it is {}", stream,
                         primitive->value))
      .AddNote(primitive->position, "output primitive declared here");
  return false;
}

}  // namespace

void CheckStreams(const StageScope& stage, const ProgramScope& program, Diagnostics& diagnostics) {
  if (stage.stage != Stage::kGeometry) return;
  bool valid = true;
  for (const Callable function : stage.reachable) {
    const Module& module = stage.units[function.unit]->module;
    ForEachInstruction(module, module[function.signature->function].region, [&](Value value) {
      const Instruction& instruction = module[value];
      if (!valid ||
          (instruction.op != Op::EmitStreamVertex && instruction.op != Op::EndStreamPrimitive)) {
        return;
      }
      const auto stream = static_cast<int32_t>(module.BitsOf(instruction.args[0]).value_or(0));
      valid = CheckStream(stream, instruction.position, stage, program, diagnostics);
    });
  }
}

}  // namespace glsl_link::linker
