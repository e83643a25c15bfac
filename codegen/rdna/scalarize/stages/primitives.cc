// The primitive shader tells the hardware how many vertices and primitives its group has, and then
// exports one of each from a lane.
//
// Without a geometry stage a group is one wave, and its primitives pass through. With one, LDS
// holds the input vertices and then max_vertices places for each invocation. Afterwards a lane
// exports each place: its vertex, and the primitive that the vertex completes, or a null one.
#include <algorithm>

#include "codegen/rdna/scalarize/stages/stages.h"

namespace glsl_link::codegen::rdna {
namespace {

constexpr uint32_t kMostGroupThreads = 256;
constexpr uint32_t kFewestInputVertices = 29;  // The hardware's lower bound for a group's limit.

void AllocateExports(Builder& build, Operand vertices, Operand primitives) {
  build.Emit({.opcode = Opcode::allocate_exports},
             {vertices, build.ShiftLeft(primitives, Immediate(12))});
}

void ExportPrimitive(Builder& build, Operand packed) {
  build.Emit({.opcode = Opcode::exp, .variant = kDone, .immediate = kPrimitiveTarget},
             {packed, {}, {}, {}});
}

Operand PackCorners(Builder& build, List<Operand> corners) {
  Operand packed = Immediate(0);
  for (uint32_t corner = 0; corner < corners.size(); ++corner) {
    packed = build.BitOr(packed, build.ShiftLeft(corners[corner], Immediate(10 * corner)));
  }
  return packed;
}

// Six 16-bit numbers, in v0, v1 and v4: each input vertex's place, times its dwords.
Operand InputCorner(Builder& build, uint32_t corner) {
  return build.Field(FixedVgpr(build, corner < 4 ? corner / 2 : 4), 16 * (corner % 2), 16);
}

Operand WaveInGroup(Builder& build) { return build.Field(build.ReadInput(kMergedWaveInfo), 24, 4); }

void RunVertexOrEvaluation(const Modules& modules, Builder& build, Shader& shader,
                           PipelineState& state) {
  Translation stage(build, modules.evaluation != nullptr ? *modules.evaluation : *modules.vertex,
                    shader, state);
  if (modules.evaluation != nullptr) return RunEvaluation(stage);
  VertexPorts ports(stage, 5, 8);
  stage.Run(ports);
}

// Only a primitive's lane knows its number, so it leaves it in LDS for its first vertex.
void PassPrimitiveIds(Builder& build, Shader& shader, PipelineState::Primitives& state) {
  state.passthrough = false;
  state.exports_id = true;
  shader.lds_bytes = 4 * kWaveSize;
  StoreTo(build, {.offset = build.Scale(build.LaneIndex(), 4)}, {{{0, Immediate(0)}}});
  build.OnFirstLanes(LanesOfPart(build, 1), [&] {
    ExportPrimitive(build, PackCorners(build, {InputCorner(build, 0), InputCorner(build, 1),
                                               InputCorner(build, 2)}));
    const Address first_vertex{.offset = build.Scale(InputCorner(build, 0), 4)};
    StoreTo(build, first_vertex, {{{0, FixedVgpr(build, 2)}}});
  });
  SynchronizeLds(build, shader);
}

void BuildPassthrough(const Modules& modules, Builder& build, Shader& shader,
                      PipelineState& state) {
  const bool needs_id =
      std::ranges::count(state.pixel_inputs, kPrimitiveIdSlot, &PixelInput::slot) != 0;
  const Operand vertices = LanesOfPart(build, 0);
  AllocateExports(build, vertices, LanesOfPart(build, 1));
  if (needs_id && modules.evaluation == nullptr) {
    PassPrimitiveIds(build, shader, state.primitives);
  } else {
    build.OnFirstLanes(LanesOfPart(build, 1), [&] { ExportPrimitive(build, FixedVgpr(build, 0)); });
  }
  build.OnFirstLanes(vertices, [&] {
    RunVertexOrEvaluation(modules, build, shader, state);
    if (needs_id) {
      build.cells[size_t{4} * kPrimitiveIdSlot] =
          modules.evaluation != nullptr
              ? FixedVgpr(build, 8)
              : LoadFrom(build, {.offset = build.Scale(build.LaneIndex(), 4), .flags = kMutable},
                         0);
    }
    ExportVertex(build, build.cells, modules.fragment != nullptr, state);
  });
}

class GeometryPorts : public Ports {
 public:
  explicit GeometryPorts(Translation& stage)
      : stage_(stage),
        build_(stage.build),
        state_(stage.state.primitives),
        inputs_(stage, ir::StorageClass::Input, false),
        outputs_(stage, ir::StorageClass::Output, false) {
    ReadModes();
    SizeGroup();
  }

  Operand Thread() {
    const Operand first = build_.Scale(WaveInGroup(build_), kWaveSize);
    return build_.Add(first, build_.LaneIndex());
  }
  Operand PlaceCount() { return build_.Field(build_.ReadInput(kMergedSgpr2), 12, 9); }
  Operand HasPlace() {
    const Operand thread = Thread();
    return build_.Compare(kLess, thread, PlaceCount());
  }

  void ClearPlace() { StoreTo(build_, FlagsAddress(Thread()), {{{0, Immediate(0)}}}); }
  void SaveInputVertex() {
    StoreTo(build_, {.offset = build_.Scale(Thread(), inputs_.bytes())}, inputs_.Gather(build_));
  }

  void Run() {
    build_.cells.resize(kOutputCells);
    build_.cells.resize(kStripCell + 1, Immediate(0));
    stage_.Run(*this);
  }

  void ExportPlace(bool has_fragment) {
    const Operand thread = Thread();
    const Operand flags = LoadFrom(build_, FlagsAddress(thread), 0);
    ExportPrimitive(build_, PrimitiveEndingAt(thread, flags));
    // A place without a vertex exports whatever LDS holds there, and no primitive names it.
    Operands outputs(kOutputCells);
    for (uint32_t cell = 0; cell < kOutputCells; ++cell) {
      if (outputs_.Has(4 * cell))
        outputs[cell] = outputs_.Read(build_, PlaceAddress(thread), {.offset = 4 * cell});
    }
    ExportVertex(build_, outputs, has_fragment, stage_.state);
  }

  Operand ReadInput(const Place& place) override {
    const Operand first_dword = SelectCandidate(
        build_,
        place.element.is_constant() ? Place{.offset = place.element.value}
                                    : Place{.terms = {{place.element, 1, input_corners_}}},
        [&](uint32_t corner) { return InputCorner(build_, corner); });
    return inputs_.Read(build_, {.offset = build_.Scale(first_dword, 4)}, place);
  }

  Operand ReadSystemValue(ir::BuiltIn built_in, uint32_t) override {
    if (built_in == ir::BuiltIn::PrimitiveId) return FixedVgpr(build_, 2);
    return built_in == ir::BuiltIn::InvocationId
               ? build_.BitAnd(FixedVgpr(build_, 3), Immediate(127))
               : Operand{};
  }

  std::optional<Numbers> Translate(const ir::Instruction& instruction) override {
    using enum ir::Op;
    if (instruction.op < EmitVertex || instruction.op > EndStreamPrimitive) return std::nullopt;
    // Only the first stream is rasterised, and the others exist only for transform feedback.
    if (!instruction.args.empty() && stage_.Known(instruction.args[0]) != 0) return Numbers{};
    if (instruction.op == EmitVertex || instruction.op == EmitStreamVertex) {
      build_.If(build_.Compare(kLess, build_.cells[kEmittedCell], Immediate(state_.max_vertices)),
                [&] { Emit(); });
    } else {
      build_.cells[kStripCell] = Immediate(0);
    }
    return Numbers{};
  }

 private:
  static constexpr uint32_t kEmittedCell = kOutputCells;
  static constexpr uint32_t kStripCell = kOutputCells + 1;

  void ReadModes() {
    using enum ir::ExecutionMode;
    state_.has_shader = true;
    state_.passthrough = false;
    for (const ir::Mode& mode : stage_.module.modes) {
      if (mode.kind == Invocations) state_.invocations = std::max(mode.literals[0], 1U);
      if (mode.kind == OutputVertices) state_.max_vertices = std::max(mode.literals[0], 1U);
      if (mode.kind >= OutputPoints && mode.kind <= OutputTriangleStrip) {
        state_.output_corners =
            1 + static_cast<uint32_t>(mode.kind) - static_cast<uint32_t>(OutputPoints);
      }
      if (mode.kind >= InputPoints && mode.kind <= InputTrianglesAdjacency) {
        constexpr uint32_t kCorners[] = {1, 2, 4, 3, 6};
        input_corners_ =
            kCorners[static_cast<uint32_t>(mode.kind) - static_cast<uint32_t>(InputPoints)];
      }
    }
  }

  void SizeGroup() {
    Shader& shader = stage_.shader;
    build_.position = stage_.module[stage_.module.entry].position;
    if (state_.max_vertices > kMostGroupThreads) stage_.Refuse("max_vertices above 256");
    state_.group_per_invocation = state_.invocations * state_.max_vertices > kMostGroupThreads;
    const uint32_t places =
        state_.max_vertices * (state_.group_per_invocation ? 1 : state_.invocations);
    state_.vertex_dwords = inputs_.bytes() / 4;
    uint32_t count =
        state_.group_per_invocation
            ? 1
            : std::min(kMostGroupThreads / std::max(places, input_corners_), kWaveSize);
    for (; count > 0; --count) {
      state_.input_primitives = count;
      state_.input_vertices = std::max(count * input_corners_, kFewestInputVertices);
      state_.output_vertices = count * places;
      shader.lds_bytes = FlagsStart() + 4 * state_.output_vertices;
      if (shader.lds_bytes <= (count == 1 ? kLdsBytes : kLdsBytes / 4)) break;
    }
    if (count == 0) stage_.Refuse("a geometry stage whose vertices take more than 64 KiB");
    shader.group_threads = std::max(state_.input_vertices, state_.output_vertices);
  }

  uint32_t PlacesStart() const { return state_.input_vertices * inputs_.bytes(); }
  uint32_t FlagsStart() const { return PlacesStart() + state_.output_vertices * outputs_.bytes(); }
  Address PlaceAddress(Operand place) {
    return {.offset = build_.Scale(place, outputs_.bytes()),
            .constant = PlacesStart(),
            .flags = kMutable};
  }
  // A place's flags are its vertex's number in its strip, from 1; or 0.
  Address FlagsAddress(Operand place) {
    return {.offset = build_.Scale(place, 4),
            .constant = FlagsStart(),
            .alignment = 4,
            .flags = kMutable};
  }

  void Emit() {
    const Operand first = build_.Scale(Thread(), state_.max_vertices);
    const Operand emitted = build_.cells[kEmittedCell];
    const Operand in_strip = build_.Add(build_.cells[kStripCell], Immediate(1));
    Address vertex = PlaceAddress(first);
    Address flags = FlagsAddress(first);
    AddTerms(build_, vertex, {{{emitted, outputs_.bytes(), state_.max_vertices}}}, false);
    AddTerms(build_, flags, {{{emitted, 4, state_.max_vertices}}}, false);
    StoreTo(build_, vertex, outputs_.Gather(build_));
    StoreTo(build_, flags, {{{0, in_strip}}});
    build_.cells[kEmittedCell] = build_.Add(emitted, Immediate(1));
    build_.cells[kStripCell] = in_strip;
  }

  // Every second triangle of a strip has its last two corners exchanged, to keep its winding.
  Operand PrimitiveEndingAt(Operand place, Operand in_strip) {
    constexpr uint32_t kNullPrimitive = 0x80000000;
    Operands corners;
    for (uint32_t back = state_.output_corners; back-- > 0;)
      corners.push_back(build_.Subtract(place, Immediate(back)));
    if (corners.size() == 3) {
      const Operand exchanged = build_.BitXor(build_.BitAnd(in_strip, Immediate(1)), Immediate(1));
      corners[1] = build_.Add(corners[1], exchanged);
      corners[2] = build_.Subtract(corners[2], exchanged);
    }
    const Operand packed = PackCorners(build_, corners);
    return build_.Select(build_.Compare(kGreaterEqual, in_strip, Immediate(corners.size())), packed,
                         Immediate(kNullPrimitive));
  }

  Translation& stage_;
  Builder& build_;
  PipelineState::Primitives& state_;
  SlotLayout inputs_;
  SlotLayout outputs_;
  uint32_t input_corners_ = 3;
};

void BuildGeometry(const Modules& modules, Builder& build, Shader& shader, PipelineState& state) {
  Translation stage(build, *modules.geometry, shader, state);
  GeometryPorts geometry(stage);
  const Operand is_first_wave = build.Compare(kEqual, WaveInGroup(build), Immediate(0));
  build.If(is_first_wave,
           [&] { AllocateExports(build, geometry.PlaceCount(), geometry.PlaceCount()); });
  build.If(geometry.HasPlace(), [&] { geometry.ClearPlace(); });
  build.OnFirstLanes(LanesOfPart(build, 0), [&] {
    RunVertexOrEvaluation(modules, build, shader, state);
    geometry.SaveInputVertex();
  });
  SynchronizeLds(build, shader);
  build.OnFirstLanes(LanesOfPart(build, 1), [&] { geometry.Run(); });
  SynchronizeLds(build, shader);
  build.If(geometry.HasPlace(), [&] { geometry.ExportPlace(modules.fragment != nullptr); });
}

}  // namespace

void BuildPrimitiveShader(const Modules& modules, Shader& shader, PipelineState& state) {
  Builder build(shader.function);
  (modules.geometry != nullptr ? BuildGeometry : BuildPassthrough)(modules, build, shader, state);
  build.Finish();
}

}  // namespace glsl_link::codegen::rdna
