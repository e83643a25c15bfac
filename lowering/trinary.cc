#include "lowering/trinary.h"

#include <cstdint>
#include <string_view>
#include <vector>

#include "ir/builder.h"
#include "ir/literal_string.h"

namespace glsl_link::lowering {

using namespace ir;

void ExpandTrinaryFunctions(Module& module) {
  constexpr std::string_view kSet = "SPV_AMD_shader_trinary_minmax";
  // The set numbers its nine instructions from 1: each function in turn, for each kind of number.
  enum : uint32_t { kMin3, kMax3, kMid3, kFunctionCount };
  constexpr uint32_t kKindCount = 3;
  constexpr Op kMin[kKindCount] = {Op::FMin, Op::UMin, Op::SMin};
  constexpr Op kMax[kKindCount] = {Op::FMax, Op::UMax, Op::SMax};

  if (std::erase(module.extensions, kSet) == 0) return;
  RewriteInstructions(module, [&](Value value, Builder& builder) {
    const Instruction& call = module[value];
    if (call.op != Op::ExtInst || LiteralString(module[call.args[0]].literals) != kSet) return true;
    const uint32_t function = (call.literals[0] - 1) / kKindCount;
    const uint32_t kind = (call.literals[0] - 1) % kKindCount;
    if (function >= kFunctionCount || call.args.size() != 4) return true;
    const auto emit = [&](Op op, Value x, Value y) { return builder.Emit(op, call.type, {x, y}); };
    const Op first = function == kMax3 ? kMax[kind] : kMin[kind];
    const Value pair = emit(first, call.args[1], call.args[2]);
    if (function == kMid3) {
      const Value greater = emit(kMax[kind], call.args[1], call.args[2]);
      module.Replace(value, emit(kMax[kind], pair, emit(kMin[kind], greater, call.args[3])));
    } else {
      module.Replace(value, emit(first, pair, call.args[3]));
    }
    return false;
  });
}

}  // namespace glsl_link::lowering
