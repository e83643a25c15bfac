#include "ir/opt/fuse_extractions.h"

#include <vector>

#include "ir/builder.h"
#include "ir/opt/memory.h"
#include "ir/walk.h"

namespace glsl_link::ir {

void FuseExtractions(Module& module) {
  ValueMap<uint32_t> uses(module.value_count());
  ForEachInstruction(module, [&](Value value) {
    for (const Value arg : module[value].args) ++uses[arg];
  });
  // Who else uses an invariant value differs from program to program.
  const auto is_single = [&](Value value) {
    return uses[value] == 1 && (module[value].flags & (kInvariant | kNonUniform)) == 0;
  };
  ValueMap<bool> is_fused(module.value_count());
  Region& region = module[module.entry].region;
  ForEachInstruction(module, region, [&](Value value) {
    Instruction& extraction = module[value];
    if (extraction.op != Op::CompositeExtract || !is_single(extraction.args[0])) return;
    const Value whole = extraction.args[0];
    Instruction& source = module[whole];
    if (source.op == Op::CompositeExtract) {
      std::vector<uint32_t> path(source.literals.begin(), source.literals.end());
      path.insert(path.end(), extraction.literals.begin(), extraction.literals.end());
      module.SetLiterals(value, path);
    } else if (source.op == Op::Load && source.literals.empty() && is_single(source.args[0]) &&
               IsAccessChain(module[source.args[0]].op) && IsReadOnly(module, source.args[0])) {
      const Value chain = source.args[0];
      std::vector<Value> args(module[chain].args.begin(), module[chain].args.end());
      for (const uint32_t part : extraction.literals)
        args.push_back(module.Int(static_cast<int32_t>(part)));
      module.SetArgs(chain, args);
      module[chain].type = module.types.Pointer(module.StorageOf(chain), extraction.type);
      extraction.op = Op::Load;
      extraction.literals = {};
    } else {
      return;
    }
    extraction.args[0] = source.args[0];
    is_fused[whole] = true;
  });
  RewriteInstructions(module, region, [&](Value value, Builder&) { return !is_fused[value]; });
}

}  // namespace glsl_link::ir
