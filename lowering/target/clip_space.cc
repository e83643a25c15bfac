#include "lowering/target/clip_space.h"

#include <vector>

#include "ir/walk.h"
#include "lowering/target/built_ins.h"
#include "lowering/target/resources.h"

namespace glsl_link::lowering {
namespace {

using namespace ir;

constexpr std::string_view kClipRule = "clip-space";

Value NegateY(Builder& builder, Value vector) {
  const Value y = builder.Extract(vector, {1});
  return builder.Insert(builder.Emit(Op::FNegate, builder.module().TypeOf(y), {y}), vector, {1});
}

Value SubtractYFrom(Builder& builder, Value height, Value vector) {
  const Value y = builder.Extract(vector, {1});
  return builder.Insert(builder.Emit(Op::FSub, builder.module().TypeOf(y), {height, y}), vector,
                        {1});
}

// Each step rounds the same whether or not a driver fuses it, so invariance holds.
Value ConvertPosition(Builder& builder, Value position, ClipSpace from, ClipSpace to) {
  if (from.y_down != to.y_down) position = NegateY(builder, position);
  if (from.depth_from_zero == to.depth_from_zero) return position;
  Module& module = builder.module();
  const Type real = module.types.Float();
  const Value z = builder.Extract(position, {2});
  const Value w = builder.Extract(position, {3});
  const Value depth =
      to.depth_from_zero
          ? builder.Emit(Op::FMul, real, {builder.Emit(Op::FAdd, real, {z, w}), module.Float(0.5F)})
          : builder.Emit(Op::FSub, real, {builder.Emit(Op::FMul, real, {z, module.Float(2)}), w});
  return builder.Insert(depth, position, {2});
}

// A mesh stage may not read its outputs, so each position is converted as it is stored.
void ConvertMeshPositions(Module& module, Place position, const Adjust& convert,
                          Diagnostics& diagnostics) {
  const size_t depth = position.member ? 2 : 1;
  RewriteInstructions(module, [&](Value value, Builder& builder) {
    const Instruction& store = module[value];
    if (store.op != Op::Store || RootOf(module, store.args[0]) != position.variable) return true;
    const std::vector<Value> indices = IndicesOf(module, store.args[0]);
    if (position.member && indices.size() > 1 && module.BitsOf(indices[1]) != *position.member) {
      return true;
    }
    if (indices.size() == depth) {
      store.args[1] = convert(builder, store.args[1]);
    } else {
      diagnostics.Error(kClipRule, store.position,
                        "with --clip, a mesh stage must write each gl_Position whole");
    }
    return true;
  });
}

void ConvertPositions(Module& module, ClipSpace from, ClipSpace to, Diagnostics& diagnostics) {
  if (from.y_down == to.y_down && from.depth_from_zero == to.depth_from_zero) return;
  const Place position = FindBuiltIn(module, BuiltIn::Position, StorageClass::Output);
  if (!position) return;
  const Decorations& decorations =
      position.member
          ? module[module.InnermostOf(position.variable)].members[*position.member].decorations
          : module.symbol(position.variable).decorations;
  if (decorations.Has(Decoration::Offset)) {
    diagnostics.Error(kClipRule, PositionOf(module, position.variable),
                      "transform feedback captures gl_Position, which --clip would change");
  }
  const Adjust convert = [&](Builder& builder, Value value) {
    return ConvertPosition(builder, value, from, to);
  };
  if (module.stage == Stage::kMesh) {
    ConvertMeshPositions(module, position, convert, diagnostics);
  } else {
    AdjustOutput(module, position, convert);
  }
}

// The tessellator's domain has the window's origin, and mirroring it reverses each triangle.
void ReverseWinding(Module& module) {
  for (Mode& mode : module.modes) {
    if (mode.kind == ExecutionMode::VertexOrderCw) {
      mode.kind = ExecutionMode::VertexOrderCcw;
    } else if (mode.kind == ExecutionMode::VertexOrderCcw) {
      mode.kind = ExecutionMode::VertexOrderCw;
    }
  }
}

// All that follows the window's Y axis, but for gl_FragCoord.
void MirrorWindowY(Module& module) {
  if (const Place sample = FindBuiltIn(module, BuiltIn::SamplePosition, StorageClass::Input)) {
    AdjustInput(module, sample.variable, [&](Builder& builder, Value position) {
      return SubtractYFrom(builder, module.Float(1), position);
    });
  }
  RewriteInstructions(module, [&](Value value, Builder& builder) {
    const Instruction& instruction = module[value];
    const Op op = instruction.op;
    if (op == Op::InterpolateAtOffset) instruction.args[1] = NegateY(builder, instruction.args[1]);
    if (op == Op::DPdy || op == Op::DPdyFine || op == Op::DPdyCoarse) {
      instruction.args[0] = builder.Emit(Op::FNegate, instruction.type, {instruction.args[0]});
    }
    return true;
  });
}

void AdjustFragCoord(Module& module, bool mirror, bool integer_centers) {
  const Value input = FindBuiltIn(module, BuiltIn::FragCoord, StorageClass::Input).variable;
  if (!input || !FindUsedValues(module)[input]) return;
  Value height;
  if (mirror) {
    height = module.globals.emplace_back(module.AddVariable(
        StorageClass::UniformConstant, module.types.Float(), kFramebufferHeightName));
  }
  AdjustInput(module, input, [&](Builder& builder, Value coordinate) {
    builder.flags = 0;
    if (mirror) coordinate = SubtractYFrom(builder, builder.Load(height), coordinate);
    if (!integer_centers) return coordinate;
    const Value half = module.Float(0.5F);
    const Value zero = module.Float(0);
    const Type type = module.TypeOf(coordinate);
    const Value shift = module.Intern(Op::ConstantComposite, type, {half, half, zero, zero});
    return builder.Emit(Op::FSub, type, {coordinate, shift});
  });
}

void ConvertFragCoord(Module& module, Dialect dialect, ClipSpace assumed, ClipSpace target,
                      bool has_layouts) {
  const bool declared_upper_left =
      dialect == Dialect::kOpenGl && module.FindMode(ExecutionMode::OriginUpperLeft) != nullptr;
  bool upper_left = declared_upper_left || assumed.origin_upper_left;
  const bool integer_centers = module.FindMode(ExecutionMode::PixelCenterInteger) != nullptr;
  const bool mirror = upper_left != target.origin_upper_left;
  std::erase_if(module.modes, [&](const Mode& mode) {
    return mode.kind == ExecutionMode::OriginUpperLeft ||
           mode.kind == ExecutionMode::OriginLowerLeft ||
           (mode.kind == ExecutionMode::PixelCenterInteger && !has_layouts);
  });
  if (!has_layouts) {
    if (mirror || integer_centers) AdjustFragCoord(module, mirror, integer_centers);
    upper_left = target.origin_upper_left;
  }
  module.modes.push_back(
      {upper_left ? ExecutionMode::OriginUpperLeft : ExecutionMode::OriginLowerLeft});
}

}  // namespace

void ConvertClipSpace(Program& program, std::optional<ClipSpace> assumed, ClipSpace target,
                      bool has_coordinate_layouts, Diagnostics& diagnostics) {
  const ClipSpace source = assumed.value_or(target);
  if (LinkedStage* last = LastVertexStage(program)) {
    ConvertPositions(last->module, source, target, diagnostics);
  }
  const bool mirrored = source.origin_upper_left != target.origin_upper_left;
  for (LinkedStage& stage : program.stages) {
    Module& module = stage.module;
    if (mirrored) ReverseWinding(module);
    if (module.stage != Stage::kFragment) continue;
    if (mirrored) MirrorWindowY(module);
    ConvertFragCoord(module, program.dialect, source, target, has_coordinate_layouts);
  }
}

}  // namespace glsl_link::lowering
