#include <algorithm>

#include "codegen/rdna/scalarize/stages/stages.h"
#include "ir/walk.h"

namespace glsl_link::codegen::rdna {
namespace {

bool ShadesPerSample(const ir::Module& module) {
  return std::ranges::any_of(module.globals, [&](ir::Value variable) {
    if (module[variable].op != ir::Op::Variable ||
        module.StorageOf(variable) != ir::StorageClass::Input)
      return false;
    const std::optional<ir::BuiltIn> built_in = module.symbol(variable).decorations.built_in();
    const auto is_sampled = [](const ir::StructMember& member) {
      return member.decorations.Has(ir::Decoration::Sample);
    };
    return built_in == ir::BuiltIn::SampleId || built_in == ir::BuiltIn::SamplePosition ||
           module.symbol(variable).decorations.Has(ir::Decoration::Sample) ||
           std::ranges::any_of(
               module[module.types.WithoutArrays(module.PointeeOf(variable))].members, is_sampled);
  });
}

bool InterpolatesOffCenter(const ir::Module& module) {
  bool found = false;
  ir::ForEachInstruction(module, [&](ir::Value value) {
    const ir::Op op = module[value].op;
    found |= op == ir::Op::InterpolateAtOffset || op == ir::Op::InterpolateAtSample;
  });
  return found;
}

class PixelPorts : public Ports {
 public:
  explicit PixelPorts(Translation& stage)
      : stage_(stage), build_(stage.build), state_(stage.state) {
    if (InterpolatesOffCenter(stage.module)) FindSlopes();
  }

  Operand ReadInput(const Place& place) override {
    const bool flat =
        place.is.flat || !stage_.module[place.type].is_float() || stage_.BitsOf(place.type) == 64;
    return SelectCandidate(build_, place, [&](uint32_t offset) {
      const uint32_t attribute = AttributeOf(offset, flat);
      if (flat)
        return build_.Emit({.opcode = Opcode::v_interp_mov_f32, .immediate = attribute}, {}, 1);
      return build_.Emit({.opcode = Opcode::interpolate, .immediate = attribute},
                         Barycentrics(place), 1);
    });
  }

  Operand ReadSystemValue(ir::BuiltIn built_in, uint32_t component) override {
    switch (built_in) {
      case ir::BuiltIn::FragCoord: {
        const Operand coordinate = build_.ReadInput(kPositionX + component);
        return component == 3 ? build_(Opcode::v_rcp_f32, {coordinate}) : coordinate;
      }
      case ir::BuiltIn::FrontFacing:
        return build_.IsNonZero(build_.ReadInput(kFrontFace));
      case ir::BuiltIn::HelperInvocation:
        return build_(Opcode::is_helper, {});
      case ir::BuiltIn::SampleId:
        return Ancillary(8, 4);
      case ir::BuiltIn::SamplePosition:
        return build_(Opcode::v_fract_f32, {build_.ReadInput(kPositionX + component)});
      case ir::BuiltIn::SampleMask: {
        const Operand own = state_.pixels.per_sample
                                ? build_.ShiftLeft(Immediate(1), Ancillary(8, 4))
                                : Immediate(~0U);
        return build_.BitAnd(build_.ReadInput(kSampleCoverage), own);
      }
      case ir::BuiltIn::ShadingRateKHR: {  // The hardware's coarsest rate is two pixels each way.
        const Operand across = build_.ShiftLeft(Ancillary(2, 1), Immediate(2));
        return build_.BitOr(across, Ancillary(4, 1));
      }
      default:
        return {};
    }
  }

  std::optional<Numbers> Translate(const ir::Instruction& instruction) override {
    using enum ir::Op;
    if (instruction.op >= DPdx && instruction.op <= FwidthCoarse) return Differentiate(instruction);
    switch (instruction.op) {
      case DemoteToHelperInvocation:
        build_.Emit({.opcode = Opcode::demote}, {MaskConstant(true)});
        return Numbers{};
      case IsHelperInvocationEXT:
        return Numbers{build_(Opcode::is_helper, {})};
      case InterpolateAtCentroid:
      case InterpolateAtSample:
      case InterpolateAtOffset:
        return InterpolateAt(instruction);
      default:
        return std::nullopt;
    }
  }

 private:
  Operand Ancillary(uint32_t first, uint32_t count) {
    return build_.Field(build_.ReadInput(kAncillary), first, count);
  }

  // The attribute's number and the channel, as an interpolation instruction takes them.
  uint32_t AttributeOf(uint32_t offset, bool flat) {
    std::vector<PixelInput>& inputs = state_.pixel_inputs;
    const uint32_t slot = offset / kSlotBytes;
    const uint32_t channel = offset % kSlotBytes / 4;
    auto input = std::ranges::find(inputs, slot, &PixelInput::slot);
    if (input == inputs.end()) input = inputs.insert(input, {.slot = slot, .flat = flat});
    if (inputs.size() > 32 || slot >= kSlotCount) stage_.Refuse("more than 32 slots of varyings");
    if (input->flat != flat) stage_.Refuse("flat and interpolated inputs in one location");
    input->channels |= 1 << channel;
    return 4 * (input - inputs.begin()) + channel;
  }

  // At the start, where quads are whole: interpolateAt functions are defined in any control flow.
  void FindSlopes() {
    for (const bool linear : {false, true}) {
      const Operand pair = build_.ReadInput(linear ? kLinearCenter : kPerspectiveCenter);
      for (const uint32_t index : {0, 1}) {
        for (const uint32_t axis : {0, 1})
          slopes_[linear ? 1 : 0][index][axis] = Derivative(build_, pair.Part(index), axis, false);
      }
    }
  }

  std::array<Operand, 2> Barycentrics(const Place& place) {
    const uint32_t first = place.is.linear ? kLinearSample : kPerspectiveSample;
    const Operand pair = build_.ReadInput(first + (place.is.sample     ? 0
                                                   : place.is.centroid ? 2
                                                                       : 1));
    std::array<Operand, 2> weights = {pair.Part(0), pair.Part(1)};
    for (size_t index = 0; !offset_.empty() && index < 2; ++index) {
      for (const uint32_t axis : {0, 1}) {
        const Operand slope = slopes_[place.is.linear ? 1 : 0][index][axis];
        weights[index] = build_(Opcode::v_fma_f32, {slope, offset_[axis].low, weights[index]});
      }
    }
    return weights;
  }

  Numbers InterpolateAt(const ir::Instruction& instruction) {
    Place place = PlaceOf(stage_, instruction.args[0]);
    place.is.sample = false;
    place.is.centroid = instruction.op == ir::Op::InterpolateAtCentroid;
    if (instruction.op == ir::Op::InterpolateAtOffset) {
      offset_ = stage_[instruction.args[1]];
      for (Number& lane : offset_)
        lane = Floats(build_, stage_.BitsOf(instruction.args[1])).Resize(lane, 32);
    } else if (instruction.op == ir::Op::InterpolateAtSample) {
      const Operand entry =
          build_.Scale(build_.BitAnd(stage_.Index(instruction.args[1]), Immediate(15)), 8);
      for (const uint32_t axis : {0, 1}) {
        const Operand position = LoadFromTable(build_, build_.ReadInput(kInternalTable),
                                               kSamplePositions + 4 * axis, 1, entry);
        offset_.emplace_back(build_(Opcode::v_add_f32, {position, FloatConstant(-0.5F)}));
      }
    }
    Numbers value = Load(stage_, place);
    offset_.clear();
    return value;
  }

  Numbers Differentiate(const ir::Instruction& instruction) {
    // The opcodes come in threes, x, y and width: plain, fine, coarse.
    const auto rank = static_cast<uint32_t>(instruction.op) - static_cast<uint32_t>(ir::Op::DPdx);
    const bool fine = rank / 3 != 2;  // It costs no more.
    const Floats singles(build_, 32);
    const Floats own(build_, stage_.BitsOf(instruction.type));
    Numbers lanes = stage_[instruction.args[0]];
    for (Number& lane : lanes) {
      const Operand value = own.Resize(lane, 32).low;
      lane = Derivative(build_, value, rank % 3 == 1 ? 1 : 0, fine);
      if (rank % 3 == 2)
        lane = singles.Add(singles.Abs(lane), singles.Abs(Derivative(build_, value, 1, fine)));
      lane = singles.Resize(lane, own.bits());
    }
    return lanes;
  }

  Translation& stage_;
  Builder& build_;
  PipelineState& state_;
  Numbers offset_;  // From the pixel's centre, while an interpolateAt function is translated.
  Operand slopes_[2][2][2];  // Of the perspective and the linear pair, by weight and axis.
};

void ExportPixel(Builder& build, PipelineState::Pixels& state, ir::Position position) {
  std::vector<uint32_t> slots;
  for (uint32_t slot = 0; slot < kSlotCount; ++slot) {
    uint32_t channels = 0;
    for (uint32_t channel = 0; channel < 4; ++channel)
      channels |= build.cells[4 * slot + channel] ? 1 << channel : 0;
    if (channels == 0) continue;
    if (slot == kDepthSlot) {
      state.depth_channels = channels;
      slots.insert(slots.begin(), slot);
    } else if (slot < state.color_channels.size()) {
      state.color_channels[slot] = channels;
      slots.push_back(slot);
    } else {
      throw Unsupported{"more than 8 render targets", position};
    }
  }
  build.Emit({.opcode = Opcode::end_helpers}, {});
  Instruction shape{.opcode = Opcode::exp, .variant = kDone | kValidMask, .immediate = kNullTarget};
  if (slots.empty()) build.Emit(shape, {{}, {}, {}, {}});
  // The hardware numbers colour exports among the targets that are written.
  uint32_t color = kColorTarget;
  for (const uint32_t slot : slots) {
    shape.variant = slot == slots.back() ? kDone | kValidMask : 0;
    shape.immediate = slot == kDepthSlot ? uint32_t{kDepthTarget} : color++;
    build.Emit(shape, std::span<const Operand>(build.cells).subspan(size_t{4} * slot, 4));
  }
}

}  // namespace

void BuildPixel(const ir::Module& module, Shader& shader, PipelineState& state) {
  state.pixels.per_sample = ShadesPerSample(module);
  state.pixels.early_tests = module.FindMode(ir::ExecutionMode::EarlyFragmentTests) != nullptr;
  state.pixels.covers_after_tests =
      module.FindMode(ir::ExecutionMode::PostDepthCoverage) != nullptr;
  Builder build(shader.function);
  build.Emit({.opcode = Opcode::set_primitive, .result = Fixed(kM0)},
             {build.ReadInput(kPrimitiveMask)});
  Translation stage(build, module, shader, state);
  PixelPorts ports(stage);
  stage.Run(ports);
  ExportPixel(build, state.pixels, module[module.entry].position);
  build.Finish();
  for (const Instruction* instruction : shader.function.code) {
    const Opcode opcode = instruction->opcode;
    state.pixels.kills |= opcode == Opcode::kill || opcode == Opcode::demote;
    state.pixels.writes_memory |=
        instruction->has(kEffect) &&
        (instruction->format() == Format::kImage || instruction->space == Space::kBuffer ||
         instruction->space == Space::kGlobal);
  }
}

}  // namespace glsl_link::codegen::rdna
