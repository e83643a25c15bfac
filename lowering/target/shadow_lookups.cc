#include "lowering/target/shadow_lookups.h"

#include "ir/builder.h"

namespace glsl_link::lowering {

using namespace ir;

bool IsShadowLookup(Op op) {
  return op == Op::ImageSampleDrefImplicitLod || op == Op::ImageSampleDrefExplicitLod ||
         op == Op::ImageSampleProjDrefImplicitLod || op == Op::ImageSampleProjDrefExplicitLod;
}

void NarrowShadowLookups(Module& module) {
  bool has_shadow_sampler = false;
  for (Type type{1}; type.index < module.types.size(); ++type.index) {
    has_shadow_sampler |= module[type].image.depth == 1;
  }
  if (!has_shadow_sampler) return;
  RewriteInstructions(module, [&](Value value, Builder& builder) {
    const Instruction& lookup = module[value];
    if (!IsShadowLookup(lookup.op) || !module[lookup.type].is_vector()) return true;
    const Value red = builder.Emit(lookup.op, module.types.Float(), lookup.args, lookup.literals);
    module.Replace(value, builder.Compose(lookup.type, {red, red, red, module.Float(1)}));
    return false;
  });
}

}  // namespace glsl_link::lowering
