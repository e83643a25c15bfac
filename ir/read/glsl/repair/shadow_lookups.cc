#include "ir/read/glsl/repair/shadow_lookups.h"

#include "ir/builder.h"

namespace glsl_link::ir::glsl {

// The mark is `~`, which no source can apply to floats.
glslang::TIntermTyped* MarkShadowLookup(glslang::TIntermTyped* call, glslang::TIntermediate& tree) {
  const glslang::TIntermAggregate* lookup = call->getAsAggregate();
  if (lookup == nullptr || !lookup->isSampling() || call->getVectorSize() != 4) return call;
  const glslang::TSampler& sampler = lookup->getSequence()[0]->getAsTyped()->getType().getSampler();
  glslang::TCrackedTextureOp cracked{};
  lookup->crackTexture(sampler, cracked);
  if (!sampler.isShadow() || cracked.gather) return call;
  return tree.addUnaryNode(glslang::EOpBitwiseNot, call, call->getLoc(), call->getType());
}

void WidenShadowLookups(Module& module) {
  bool any = false;
  for (Value mark{1}; mark.index < module.value_count(); ++mark.index) {
    const Instruction& instruction = module[mark];
    if (instruction.op != Op::Not || !module[module.types.Lane(instruction.type)].is_float())
      continue;
    const Value copies = instruction.args[0];
    const Value lookup = module[copies].args[0];
    module[lookup].type = instruction.type;
    module.Replace(copies, lookup);
    module.Replace(mark, lookup);
    any = true;
  }
  if (any) RewriteInstructions(module, [](Value, Builder&) { return true; });
}

}  // namespace glsl_link::ir::glsl
