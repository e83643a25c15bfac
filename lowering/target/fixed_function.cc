#include "lowering/target/fixed_function.h"

#include <algorithm>
#include <span>
#include <vector>

#include "ir/builder.h"
#include "lowering/entry_code.h"
#include "lowering/redirect.h"
#include "lowering/target/built_ins.h"
#include "lowering/target/resources.h"

namespace glsl_link::lowering {
namespace {

using namespace ir;

Value RequireStateUniform(Module& module, const char* name, Type type) {
  const auto found = std::ranges::find_if(module.globals, [&](Value global) {
    return IsVariableIn(module, global, StorageClass::UniformConstant) &&
           module.symbol(global).name == name;
  });
  if (found != module.globals.end()) return *found;
  return module.globals.emplace_back(module.AddVariable(StorageClass::UniformConstant, type, name));
}

Value ElementOf(Builder& builder, Value array, uint32_t index) {
  return builder.AccessChain(array, {builder.module().Int(static_cast<int32_t>(index))});
}

}  // namespace

void ClampColor(Module& module, Value output) {
  AdjustOutput(module, {output}, [&](Builder& builder, Value color) {
    const Type type = module.TypeOf(color);
    return builder.Emit(Op::FClamp, type,
                        {color, module.Zero(type), module.Splat(type, module.Float(1))});
  });
}

void ChooseColorByFace(Module& module, Value front, Value back) {
  const Type truth = module.types.Bool();
  const Value two_sided = RequireStateUniform(module, kTwoSidedName, truth);
  const Value facing = RequireInput(module, BuiltIn::FrontFacing, truth);
  AdjustInput(module, front, [&](Builder& builder, Value color) {
    const Value faces_away = builder.Emit(Op::LogicalNot, truth, {builder.Load(facing)});
    const Value is_back =
        builder.Emit(Op::LogicalAnd, truth, {builder.Load(two_sided), faces_away});
    return builder.Emit(Op::Select, module.TypeOf(color),
                        {builder.Swizzle(is_back, {0, 0, 0, 0}), builder.Load(back), color});
  });
}

void ClipByPlanes(Module& module, Value clip_vertex, uint32_t count) {
  const Type real = module.types.Float();
  const Value planes = RequireStateUniform(
      module, kClipPlanesName, module.types.Array(module.PointeeOf(clip_vertex), count));
  const Value distances = NewBuiltIn(module, BuiltIn::ClipDistance, StorageClass::Output,
                                     module.types.Array(real, count));
  module[distances].position = PositionOf(module, clip_vertex);
  // The link rules let the stage name gl_ClipDistance too, but not write it.
  if (const Place named = FindBuiltIn(module, BuiltIn::ClipDistance, StorageClass::Output)) {
    ReplaceVariable(module, named.variable, PrivateCopy(module, named.variable));
  }
  module.globals.push_back(distances);
  module.Require(Capability::ClipDistance);
  AtEachHandOver(module, [&](Value, Builder& builder) {
    builder.position = module[distances].position;
    const Value vertex = builder.Load(clip_vertex);
    for (uint32_t index = 0; index < count; ++index) {
      const Value plane = builder.Load(ElementOf(builder, planes, index));
      const Value distance = builder.Emit(Op::Dot, real, {vertex, plane});
      builder.Store(ElementOf(builder, distances, index), distance);
    }
    return true;
  });
}

Value BroadcastColor(Module& module, Value output, uint32_t count) {
  if (count <= 1) return output;
  const Value colors = CopyVariable(module, output, StorageClass::Output,
                                    module.types.Array(module.PointeeOf(output), count));
  std::ranges::replace(module.globals, output, colors);
  ValueMap<bool> moved;
  moved[output] = true;
  RedirectPointers(module, moved, [&](Builder& builder, Value, std::span<const Value> lane) {
    std::vector<Value> path{module.Int(0)};
    path.insert(path.end(), lane.begin(), lane.end());
    return builder.AccessChain(colors, path);
  });
  AtEachHandOver(module, [&](Value, Builder& builder) {
    const Value color = builder.Load(ElementOf(builder, colors, 0));
    for (uint32_t index = 1; index < count; ++index) {
      builder.Store(ElementOf(builder, colors, index), color);
    }
    return true;
  });
  return colors;
}

}  // namespace glsl_link::lowering
