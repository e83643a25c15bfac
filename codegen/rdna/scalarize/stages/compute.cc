#include "codegen/rdna/scalarize/stages/stages.h"

namespace glsl_link::codegen::rdna {
namespace {

std::array<uint32_t, 3> GroupSizeOf(Translation& stage) {
  const ir::Module& module = stage.module;
  std::array<uint32_t, 3> size = {1, 1, 1};
  for (uint32_t axis = 0; axis < 3; ++axis) {
    if (const ir::Mode* mode = module.FindMode(ir::ExecutionMode::LocalSize))
      size[axis] = mode->literals[axis];
    if (const ir::Mode* mode = module.FindMode(ir::ExecutionMode::LocalSizeId))
      size[axis] = stage.Known(mode->args[axis]);
    for (const ir::Value global : module.globals) {
      if (module.symbol(global).decorations.built_in() == ir::BuiltIn::WorkgroupSize) {
        size[axis] = stage.Known(module[global].args[axis]);
      }
    }
  }
  return size;
}

class ComputePorts : public Ports {
 public:
  explicit ComputePorts(Translation& stage)
      : stage_(stage), build_(stage.build), size_(stage.state.group_size) {}

  Operand ReadSystemValue(ir::BuiltIn built_in, uint32_t axis) override {
    switch (built_in) {
      case ir::BuiltIn::LocalInvocationId:
        return LocalId(axis);
      case ir::BuiltIn::WorkgroupId:
        return build_.ReadInput(kGroupIdX + axis);
      case ir::BuiltIn::GlobalInvocationId: {
        const Operand first =
            build_.Multiply(build_.ReadInput(kGroupIdX + axis), Immediate(size_[axis]));
        return build_.Add(first, LocalId(axis));
      }
      case ir::BuiltIn::LocalInvocationIndex: {
        Operand index = Immediate(0);
        for (const uint32_t outer : {2, 1, 0}) {
          index = build_.Scale(index, size_[outer]);
          index = build_.Add(index, LocalId(outer));
        }
        return index;
      }
      case ir::BuiltIn::NumWorkgroups:
        return LoadFromTable(build_, build_.ReadInput(kGroupCounts), 4 * axis, 1);
      case ir::BuiltIn::NumSubgroups:
        return Immediate((stage_.shader.group_threads + kWaveSize - 1) / kWaveSize);
      case ir::BuiltIn::SubgroupId:
        return build_.Field(build_.ReadInput(kGroupInfo), 20, 5);
      default:
        return {};
    }
  }

 private:
  Operand LocalId(uint32_t axis) {
    return size_[axis] == 1 ? Immediate(0) : FixedVgpr(build_, axis);
  }

  Translation& stage_;
  Builder& build_;
  std::array<uint32_t, 3> size_;
};

}  // namespace

void BuildCompute(const ir::Module& module, Shader& shader, PipelineState& state) {
  Builder build(shader.function);
  build.position = module[module.entry].position;
  Translation stage(build, module, shader, state);
  state.group_size = GroupSizeOf(stage);
  const double threads = 1.0 * state.group_size[0] * state.group_size[1] * state.group_size[2];
  if (threads < 1 || threads > 1024) stage.Refuse("a workgroup that has not 1 to 1024 invocations");
  shader.group_threads = static_cast<uint32_t>(threads);
  ComputePorts ports(stage);
  stage.Run(ports);
  build.Finish();
}

}  // namespace glsl_link::codegen::rdna
