// The hull stage runs the vertex stage, which leaves its outputs in LDS, and then the control
// stage. That writes what the evaluation stage reads to the output ring, and keeps in LDS what it
// reads back itself, and the levels. At the end each patch's first invocation writes the levels to
// the factor ring.
//
// LDS holds each patch's outputs and then each input vertex, since only the host knows how many of
// those a patch has.
#include <algorithm>

#include "codegen/rdna/scalarize/stages/stages.h"
#include "ir/walk.h"

namespace glsl_link::codegen::rdna {
namespace {

constexpr uint32_t kMostControlPoints = 32;
constexpr uint32_t kMostPatches = 256 / kMostControlPoints;
constexpr uint32_t kRingBytesOfGroup = 32 * 1024;

enum TessellationDomain : uint8_t { kIsolines, kTriangles, kQuads };

// One patch in memory: its vertices, then its own values.
struct PatchLayout {
  SlotLayout per_vertex;
  SlotLayout per_patch;
  uint32_t vertices = 0;

  uint32_t bytes() const { return vertices * per_vertex.bytes() + per_patch.bytes(); }
  const SlotLayout& For(const Place& place) const {
    return place.is.patch ? per_patch : per_vertex;
  }

  Address Locate(Builder& build, Address address, Operand patch, const Place& place) const {
    const Operand vertex = place.is.patch ? Immediate(vertices) : place.element;
    const Place::Term terms[] = {{patch, bytes(), kMostPatches},
                                 {vertex, per_vertex.bytes(), vertices}};
    AddTerms(build, address, terms, false);
    return address;
  }

  Operand Read(Builder& build, const Address& start, Operand patch, const Place& place) const {
    return For(place).Read(build, Locate(build, start, patch, place), place);
  }

  void Write(Builder& build, const Address& start, Operand patch, const Place& place,
             std::span<const PlacedDword> dwords) const {
    std::vector<PlacedDword> placed;
    for (const PlacedDword& dword : dwords) {
      if (For(place).Has(dword.offset))
        placed.push_back({For(place).OffsetOf(dword.offset), dword.value});
    }
    Address address = Locate(build, start, patch, place);
    AddTerms(build, address, place.terms, false);
    StoreTo(build, address, placed);
  }
};

// The evaluation stage's inputs.
PatchLayout RingLayout(Translation& evaluation) {
  return {{evaluation, ir::StorageClass::Input, false},
          {evaluation, ir::StorageClass::Input, true},
          evaluation.state.tessellation.output_points};
}

Address RingAddress(Builder& build, InternalOffset ring, InputName group_offset) {
  return {.space = Space::kBuffer,
          .base = LoadFromTable(build, build.ReadInput(kInternalTable), ring, 4),
          .extra = build.ReadInput(group_offset),
          .flags = kCoherent};
}

// Either stage may declare each of these.
void ReadTessellationModes(const Modules& modules, PipelineState::Tessellation& state) {
  using enum ir::ExecutionMode;
  const auto find = [&](ir::ExecutionMode kind) {
    const ir::Mode* mode = modules.control->FindMode(kind);
    return mode != nullptr ? mode : modules.evaluation->FindMode(kind);
  };
  state.output_points = find(OutputVertices) != nullptr ? find(OutputVertices)->literals[0] : 1;
  state.domain = find(Isolines) != nullptr ? kIsolines
                 : find(Quads) != nullptr  ? kQuads
                                           : kTriangles;
  state.partitioning = find(SpacingFractionalOdd) != nullptr    ? 2
                       : find(SpacingFractionalEven) != nullptr ? 3
                                                                : 0;
  state.topology = find(PointMode) != nullptr       ? 0
                   : state.domain == kIsolines      ? 1
                   : find(VertexOrderCw) != nullptr ? 2
                                                    : 3;
}

// In the order that the tessellator reads them.
std::vector<uint32_t> LevelOffsets(uint32_t domain) {
  constexpr uint32_t kOuter = kOuterLevelSlot * kSlotBytes;
  constexpr uint32_t kInner = kInnerLevelSlot * kSlotBytes;
  if (domain == kIsolines) return {kOuter + 4, kOuter};
  if (domain == kTriangles) return {kOuter, kOuter + 4, kOuter + 8, kInner};
  return {kOuter, kOuter + 4, kOuter + 8, kOuter + 12, kInner, kInner + 4};
}

class ControlPorts : public Ports {
 public:
  ControlPorts(Translation& stage, const PatchLayout& ring)
      : build_(stage.build),
        state_(stage.state.tessellation),
        inputs_(stage, ir::StorageClass::Input, false),
        ring_(ring) {
    const ir::Module& module = stage.module;
    ir::ValueMap<bool> read_back;
    ir::ForEachInstruction(module, [&](ir::Value value) {
      if (module[value].op == ir::Op::Load)
        read_back[ir::RootOf(module, module[value].args[0])] = true;
    });
    const auto is_read_back = [&](ir::Value variable) { return read_back[variable]; };
    kept_ = {{stage, ir::StorageClass::Output, false, is_read_back},
             {stage, ir::StorageClass::Output, true, is_read_back},
             state_.output_points};
    for (const uint32_t level : LevelOffsets(kQuads)) kept_.per_patch.Add(level);

    const uint32_t patch_bytes = kept_.bytes() + kMostControlPoints * inputs_.bytes();
    state_.patches = std::min({kMostPatches, std::max(kLdsBytes / 2 / patch_bytes, 1U),
                               kRingBytesOfGroup / std::max(ring.bytes(), 1U)});
    if (state_.patches == 0 || patch_bytes > kLdsBytes) stage.Refuse("patches this large");
    stage.shader.lds_bytes = state_.patches * patch_bytes;
    stage.shader.group_threads = state_.patches * kMostControlPoints;
  }

  // In the vertex stage. v3 is the vertex's number in its group.
  void SaveInputVertex() {
    const Address address{.offset = build_.Scale(FixedVgpr(build_, 3), inputs_.bytes()),
                          .constant = InputsStart()};
    StoreTo(build_, address, inputs_.Gather(build_));
  }

  Operand ReadInput(const Place& place) override {
    const Operand first =
        build_(Opcode::v_mul_u32_u24, {Patch(), build_.ReadInput(kPatchControlPoints)});
    Address address{.constant = InputsStart()};
    const Place::Term terms[] = {{first, inputs_.bytes(), 256},
                                 {place.element, inputs_.bytes(), 256}};
    AddTerms(build_, address, terms, false);
    return inputs_.Read(build_, address, place);
  }

  Operand ReadSystemValue(ir::BuiltIn built_in, uint32_t) override {
    if (built_in == ir::BuiltIn::InvocationId) return build_.Field(FixedVgpr(build_, 1), 8, 5);
    if (built_in == ir::BuiltIn::PatchVertices) return build_.ReadInput(kPatchControlPoints);
    return built_in == ir::BuiltIn::PrimitiveId ? FixedVgpr(build_, 0) : Operand{};
  }

  Operand ReadSharedOutput(const Place& place) override {
    return kept_.Read(build_, {.flags = kMutable}, Patch(), place);
  }

  bool WriteSharedOutput(const Place& place, std::span<const PlacedDword> dwords) override {
    kept_.Write(build_, {}, Patch(), place, dwords);
    ring_.Write(build_, RingAddress(build_, kTessOutputRing, kMergedSgpr2), Patch(), place, dwords);
    return true;
  }

  void WriteFactors() {
    build_.If(
        build_.Compare(kEqual, ReadSystemValue(ir::BuiltIn::InvocationId, 0), Immediate(0)), [&] {
          std::vector<PlacedDword> factors;
          for (const uint32_t level : LevelOffsets(state_.domain)) {
            const auto offset = static_cast<uint32_t>(4 * factors.size());
            factors.push_back({offset, ReadSharedOutput({.offset = level, .is = {.patch = true}})});
          }
          Address address = RingAddress(build_, kTessFactorRing, kMergedSgpr4);
          address.offset = build_.Scale(Patch(), 4 * factors.size());
          StoreTo(build_, address, factors);
        });
  }

 private:
  Operand Patch() { return build_.BitAnd(FixedVgpr(build_, 1), Immediate(0xff)); }
  uint32_t InputsStart() const { return state_.patches * kept_.bytes(); }

  Builder& build_;
  PipelineState::Tessellation& state_;
  SlotLayout inputs_;
  PatchLayout ring_;
  PatchLayout kept_;
};

class EvaluationPorts : public Ports {
 public:
  explicit EvaluationPorts(Translation& stage)
      : build_(stage.build), state_(stage.state.tessellation), ring_(RingLayout(stage)) {}

  Operand ReadInput(const Place& place) override {
    return ring_.Read(build_, RingAddress(build_, kTessOutputRing, kMergedSgpr4),
                      FixedVgpr(build_, 7), place);
  }

  Operand ReadSystemValue(ir::BuiltIn built_in, uint32_t component) override {
    if (built_in == ir::BuiltIn::PatchVertices) return Immediate(state_.output_points);
    if (built_in == ir::BuiltIn::PrimitiveId) return FixedVgpr(build_, 8);
    if (built_in != ir::BuiltIn::TessCoord) return {};
    if (component < 2) return FixedVgpr(build_, 5 + component);
    if (state_.domain != kTriangles) return Immediate(0);
    const Floats floats(build_, 32);
    const Operand u = FixedVgpr(build_, 5);
    return floats.Subtract(floats.Of(1), floats.Add(u, FixedVgpr(build_, 6))).low;
  }

 private:
  Builder& build_;
  const PipelineState::Tessellation& state_;
  PatchLayout ring_;
};

}  // namespace

void RunEvaluation(Translation& stage) {
  EvaluationPorts ports(stage);
  stage.Run(ports);
}

void BuildHull(const Modules& modules, Shader& shader, PipelineState& state) {
  ReadTessellationModes(modules, state.tessellation);
  Builder build(shader.function);
  Translation vertex(build, *modules.vertex, shader, state);
  Translation control(build, *modules.control, shader, state);
  Translation evaluation(build, *modules.evaluation, shader, state);
  if (state.tessellation.output_points > kMostControlPoints)
    control.Refuse("more than 32 control points");
  ControlPorts ports(control, RingLayout(evaluation));

  build.OnFirstLanes(LanesOfPart(build, 0), [&] {
    VertexPorts attributes(vertex, 2, 5);
    vertex.Run(attributes);
    ports.SaveInputVertex();
  });
  SynchronizeLds(build, shader);
  // A wave without control invocations ends at once, so the later barriers do not wait for it.
  build.OnFirstLanes(LanesOfPart(build, 1), [&] {
    control.Run(ports);
    SynchronizeLds(build, shader);
    ports.WriteFactors();
  });
  build.Finish();
}

}  // namespace glsl_link::codegen::rdna
