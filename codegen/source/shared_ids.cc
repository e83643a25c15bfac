#include "codegen/source/shared_ids.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <vector>

#include "codegen/refuse.h"
#include "lowering/target/resources.h"

namespace glsl_link::codegen {

using namespace ir;

void MergeSharedIds(Module& module, std::string_view target, Diagnostics& diagnostics) {
  std::vector<Value> constants;
  for (const Value global : module.globals) {
    if (module[global].op == Op::SpecConstant) constants.push_back(global);
  }
  // The size has no name, and so comes first.
  std::ranges::stable_sort(constants, {},
                           [&](Value each) { return !module.symbol(each).name.empty(); });
  std::map<uint32_t, Value> owners;
  for (const Value constant : constants) {
    Decorations& decorations = module.symbol(constant).decorations;
    const auto id = decorations.Get(Decoration::SpecId);
    if (!id) continue;
    const Value owner = owners.emplace(*id, constant).first->second;
    if (owner == constant) continue;
    const Type type = module.TypeOf(constant);
    if (!module[type].is_int() || module[type].bits != module[module.TypeOf(owner)].bits ||
        !std::ranges::equal(module[constant].literals, module[owner].literals)) {
      Refuse(diagnostics, lowering::PositionOf(module, constant), target,
             fmt::format("two defaults for the specialisation id {}", *id))
          .AddNote({}, "give the workgroup size the constant's default too, as local_size_x does");
      continue;
    }
    decorations.Remove(Decoration::SpecId);
    module[constant].op = Op::SpecConstantOp;
    module.SetLiterals(constant, {GrammarOf(Op::IAdd).opcode});
    module.SetArgs(constant, {owner, module.Zero(module.TypeOf(owner))});
  }
}

}  // namespace glsl_link::codegen
