#include "lowering/target/built_ins.h"

#include <string>
#include <vector>

#include "ir/walk.h"
#include "lowering/entry_code.h"

namespace glsl_link::lowering {

using namespace ir;

Place FindBuiltIn(const Module& module, BuiltIn built_in, StorageClass storage) {
  for (const Value global : module.globals) {
    if (!IsVariableIn(module, global, storage)) continue;
    if (module.symbol(global).decorations.built_in() == built_in) return {global};
    const auto& members = module[module.InnermostOf(global)].members;
    for (uint32_t index = 0; index < members.size(); ++index) {
      if (members[index].decorations.built_in() == built_in) return {global, index};
    }
  }
  return {};
}

Value NewBuiltIn(Module& module, BuiltIn built_in, StorageClass storage, Type type) {
  const Value variable = module.AddVariable(storage, type, "gl_" + std::string(Name(built_in)));
  module.symbol(variable).decorations.Set(Decoration::BuiltIn, static_cast<uint32_t>(built_in));
  return variable;
}

Value RequireInput(Module& module, BuiltIn built_in, Type type) {
  if (const Place found = FindBuiltIn(module, built_in, StorageClass::Input)) return found.variable;
  return module.globals.emplace_back(NewBuiltIn(module, built_in, StorageClass::Input, type));
}

void AdjustInput(Module& module, Value input, const Adjust& adjust) {
  RewriteInstructions(module, [&](Value value, Builder& builder) {
    const Instruction& load = module[value];
    if (IsAccessChain(load.op)) return RootOf(module, value) != input;
    if (load.op != Op::Load || RootOf(module, load.args[0]) != input) return true;
    Value result = adjust(builder, builder.Load(input));
    for (const Value index : IndicesOf(module, load.args[0])) {
      const auto lane = module.BitsOf(index);
      result = lane ? builder.Extract(result, {static_cast<uint32_t>(*lane)})
                    : builder.Emit(Op::VectorExtractDynamic, load.type, {result, index});
    }
    module.Replace(value, result);
    return false;
  });
}

void AdjustOutput(Module& module, Place output, const Adjust& adjust) {
  AtEachHandOver(module, [&](Value point, Builder& builder) {
    const Value pointer =
        output.member
            ? builder.AccessChain(output.variable, {module.Int(static_cast<int>(*output.member))})
            : output.variable;
    const Value own = builder.Load(pointer);
    builder.Store(pointer, adjust(builder, own));
    if (module.stage != Stage::kGeometry) return true;
    // Outputs are undefined after a vertex, but drivers keep them and shaders rely on it.
    builder.Append(point);
    builder.Store(pointer, own);
    return false;
  });
}

void ConvertVertexNumbering(Module& module, Dialect target) {
  const bool to_vulkan = target == Dialect::kVulkan;
  const auto redeclare = [&](BuiltIn opengl, BuiltIn vulkan) {
    const Value input =
        FindBuiltIn(module, to_vulkan ? opengl : vulkan, StorageClass::Input).variable;
    if (input) {
      const BuiltIn built_in = to_vulkan ? vulkan : opengl;
      module.symbol(input).decorations.Set(Decoration::BuiltIn, static_cast<uint32_t>(built_in));
      module.symbol(input).name = "gl_" + std::string(Name(built_in));
    }
    return input;
  };
  redeclare(BuiltIn::VertexId, BuiltIn::VertexIndex);
  const Value instance = redeclare(BuiltIn::InstanceId, BuiltIn::InstanceIndex);
  if (!instance || !FindUsedValues(module)[instance]) return;
  const Value base = RequireInput(module, BuiltIn::BaseInstance, module.types.Int());
  module.Require(Capability::DrawParameters);
  module.RequireExtension("SPV_KHR_shader_draw_parameters");
  AdjustInput(module, instance, [&](Builder& builder, Value index) {
    return builder.Emit(to_vulkan ? Op::ISub : Op::IAdd, module.TypeOf(index),
                        {index, builder.Load(base)});
  });
}

}  // namespace glsl_link::lowering
