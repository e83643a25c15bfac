// A vertex's way in, and its way out to the rasteriser.
#include <algorithm>

#include "codegen/rdna/scalarize/stages/stages.h"

namespace glsl_link::codegen::rdna {
namespace {

using Channels = std::array<Operand, 4>;

Channels ChannelsOf(std::span<const Operand> outputs, uint32_t slot) {
  return {outputs[4 * slot], outputs[4 * slot + 1], outputs[4 * slot + 2], outputs[4 * slot + 3]};
}

// Up to the last that is written.
Operands Distances(std::span<const Operand> outputs, uint32_t slot) {
  const std::span<const Operand> all = outputs.subspan(size_t{4} * slot, 8);
  Operands distances(all.begin(), all.end());
  while (!distances.empty() && !distances.back()) distances.pop_back();
  std::ranges::replace(distances, Operand{}, Immediate(0));
  return distances;
}

// The position; then point size, layer and viewport; then the distances, clip before cull.
void ExportPositions(Builder& build, std::span<const Operand> outputs,
                     PipelineState::Positions& state) {
  std::vector<Channels> exports = {ChannelsOf(outputs, kPositionSlot)};
  std::ranges::replace(exports[0], Operand{}, Immediate(0));

  Channels misc = ChannelsOf(outputs, kMiscSlot);
  for (uint32_t channel = 0; channel < 4; ++channel)
    state.misc_channels |= misc[channel] ? 1 << channel : 0;
  if (misc[3])
    misc[2] =
        build.BitOr(build.ShiftLeft(misc[3], Immediate(16)), misc[2] ? misc[2] : Immediate(0));
  if (state.misc_channels != 0) exports.push_back({misc[0], {}, misc[2], {}});

  Operands distances = Distances(outputs, kClipSlot);
  const Operands cull = Distances(outputs, kCullSlot);
  state.clip_distances = distances.size();
  state.cull_distances = cull.size();
  distances.insert(distances.end(), cull.begin(), cull.end());
  if (distances.size() > 8) throw Unsupported{"more than 8 clip and cull distances"};
  distances.resize(8);
  for (uint32_t half = 0; half < 2 && distances[size_t{4} * half]; ++half)
    exports.push_back(ChannelsOf(distances, half));

  state.exports = exports.size();
  for (uint32_t index = 0; index < exports.size(); ++index) {
    const uint8_t variant = index + 1 == exports.size() ? kDone : 0;
    build.Emit({.opcode = Opcode::exp, .variant = variant, .immediate = kPositionTarget + index},
               exports[index]);
  }
}

}  // namespace

Operand VertexPorts::ReadInput(const Place& place) {
  Builder& build = stage_.build;
  return SelectCandidate(build, place, [&](uint32_t offset) {
    const uint32_t location = offset / kSlotBytes;
    if (location >= 32) stage_.Refuse("a vertex attribute above location 31");
    const Operand rate = build.Field(build.ReadInput(kInstanceRates), location, 1);
    const Operand instance = ReadSystemValue(ir::BuiltIn::InstanceIndex, 0);
    const Operand vertex = ReadSystemValue(ir::BuiltIn::VertexIndex, 0);
    const Operand index = build.Select(build.IsNonZero(rate), instance, vertex);
    const Operand descriptor =
        LoadFromTable(build, build.ReadInput(kAttributeTable), kSmallDescriptorBytes * location, 4);
    const Instruction fetch{
        .opcode = Opcode::load_format_xyzw, .space = Space::kBuffer, .flags = kIndexed};
    return build.Emit(fetch, {descriptor, index, {}, {}}, 4).Part(offset % kSlotBytes / 4);
  });
}

Operand VertexPorts::ReadSystemValue(ir::BuiltIn built_in, uint32_t) {
  Builder& build = stage_.build;
  switch (built_in) {
    case ir::BuiltIn::VertexIndex:
    case ir::BuiltIn::InstanceIndex: {
      const bool of_vertex = built_in == ir::BuiltIn::VertexIndex;
      const Operand base = build.ReadInput(of_vertex ? kBaseVertex : kBaseInstance);
      return build.Add(base, FixedVgpr(build, of_vertex ? vertex_vgpr_ : instance_vgpr_));
    }
    case ir::BuiltIn::BaseVertex:
      return build.ReadInput(kBaseVertex);
    case ir::BuiltIn::BaseInstance:
      return build.ReadInput(kBaseInstance);
    case ir::BuiltIn::DrawIndex:
      return build.ReadInput(kDrawIndex);
    default:
      return {};
  }
}

void ExportVertex(Builder& build, std::span<const Operand> outputs, bool has_fragment,
                  PipelineState& state) {
  ExportPositions(build, outputs, state.positions);
  std::vector<PixelInput> wanted = state.pixel_inputs;
  std::erase_if(wanted, [](const PixelInput& input) { return input.slot == kPointCoordSlot; });
  for (uint32_t slot = 0; !has_fragment && slot < kLocationCount; ++slot) {
    if (ChannelsOf(outputs, slot) != Channels{}) wanted.push_back({slot});
  }
  if (wanted.size() > 32) throw Unsupported{"more than 32 slots of varyings"};
  std::ranges::sort(wanted, {}, &PixelInput::slot);
  for (const PixelInput& input : wanted) {
    Channels channels = ChannelsOf(outputs, input.slot);
    for (uint32_t channel = 0; has_fragment && channel < 4; ++channel) {
      const bool is_read = (input.channels >> channel & 1) != 0;
      channels[channel] = !is_read            ? Operand{}
                          : channels[channel] ? channels[channel]
                                              : Immediate(0);
    }
    const auto target = static_cast<uint32_t>(kParameterTarget + state.parameters.size());
    build.Emit({.opcode = Opcode::exp, .immediate = target}, channels);
    state.parameters.push_back(input.slot);
  }
}

}  // namespace glsl_link::codegen::rdna
