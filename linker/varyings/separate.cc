#include "linker/varyings/separate.h"

#include <algorithm>
#include <utility>

#include "ir/interface.h"
#include "linker/varyings/pins.h"
#include "lowering/flatten_blocks.h"
#include "lowering/localize.h"
#include "lowering/move_lanes.h"
#include "lowering/split_variables.h"

namespace glsl_link::linker::varyings {

using namespace ir;
using lowering::Access;
using lowering::Shape;

namespace {

bool IsBlock(const Module& module, Value variable) {
  return module[module.InnermostOf(variable)].is_block();
}

// What the code does with the variable of one vertex.
Access PerVertexAccess(const Module& module, Value variable, const ValueMap<Access>& accesses) {
  const Access& access = accesses[variable];
  if (!IsArrayed(module, variable)) return access;
  Access vertex = access.Part(0);
  vertex.is_whole |= access.is_whole;
  vertex.escapes |= access.escapes;
  return vertex;
}

lowering::Split SplitOf(const Module& module, Value variable, const Shape& shape) {
  return {variable, IsArrayed(module, variable) ? Shape{Shape::Kind::kKept, {shape}} : shape};
}

// Returns whether it split one. Where it did not, `varyings` is complete.
bool MatchAndSplit(Boundary& boundary, const std::vector<std::string>& keep, bool may_split) {
  Module& producer = boundary.producer;
  Module& consumer = boundary.consumer;
  const ValueMap<Access> writes = lowering::FindAccesses(producer, StorageClass::Output);
  const ValueMap<Access> reads = lowering::FindAccesses(consumer, StorageClass::Input);
  std::vector<lowering::Split> outputs, inputs;
  boundary.varyings = MatchVaryings(producer, consumer);
  for (Varying& varying : boundary.varyings) {
    varying.pin = WhyPinned(boundary, varying, keep);
    if (varying.pin || !varying.output || !varying.input) continue;
    varying.has_movable_lanes =
        lowering::CanMoveLanes(producer, producer.PointeeOf(varying.output),
                               writes[varying.output]) &&
        lowering::CanMoveLanes(consumer, consumer.PointeeOf(varying.input), reads[varying.input]);
    if (!may_split || !reads[varying.input].is_used()) continue;
    Access access = PerVertexAccess(producer, varying.output, writes);
    access.Merge(PerVertexAccess(consumer, varying.input, reads));
    const Type type = PerVertexType(producer, varying.output);
    if (IsStorageOnly(producer, type) ||
        IsStorageOnly(consumer, PerVertexType(consumer, varying.input)))
      continue;
    const Shape shape = lowering::ChooseShape(producer, type, access, true);
    if (shape.kind == Shape::Kind::kWhole) continue;
    outputs.push_back(SplitOf(producer, varying.output, shape));
    inputs.push_back(SplitOf(consumer, varying.input, shape));
  }
  lowering::SplitVariables(producer, outputs);
  lowering::SplitVariables(consumer, inputs);
  return !outputs.empty();
}

}  // namespace

void FlattenBoundary(Boundary& boundary) {
  Module& producer = boundary.producer;
  Module& consumer = boundary.consumer;
  std::vector<Value> outputs, inputs;
  // Each element of a captured array of blocks goes to a buffer of its own, which an array of
  // members cannot say.
  std::vector<std::optional<uint32_t>> whole;
  for (const Value output : UserInterface(producer, StorageClass::Output)) {
    if (!IsBlock(producer, output)) continue;
    if (producer[producer.PointeeOf(output)].is_array() && IsCaptured(producer, output)) {
      whole.push_back(LocationOf(producer, output));
    } else {
      outputs.push_back(output);
    }
  }
  // Between two stages that both have gl_PerVertex, Vulkan matches it as a block.
  for (const Value global : producer.globals) {
    if (consumer.stage == Stage::kFragment &&
        IsVariableIn(producer, global, StorageClass::Output) && !LocationOf(producer, global) &&
        producer[producer.PointeeOf(global)].is_block()) {
      outputs.push_back(global);
    }
  }
  for (const Value input : UserInterface(consumer, StorageClass::Input)) {
    if (IsBlock(consumer, input) && std::ranges::count(whole, LocationOf(consumer, input)) == 0) {
      inputs.push_back(input);
    }
  }
  lowering::FlattenBlocks(producer, outputs);
  lowering::FlattenBlocks(consumer, inputs);

  if (producer.Has(Capability::GeometryShaderPassthroughNV)) return;
  std::vector<Value> unfed;
  for (const Varying& varying : MatchVaryings(producer, consumer)) {
    if (!varying.output && !varying.pin) unfed.push_back(varying.input);
  }
  lowering::ZeroInputs(consumer, unfed);
}

bool SplitVaryings(Boundary& boundary, const std::vector<std::string>& keep) {
  if (!MatchAndSplit(boundary, keep, true)) return false;
  MatchAndSplit(boundary, keep, false);
  return true;
}

}  // namespace glsl_link::linker::varyings
