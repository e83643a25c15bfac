#include "lowering/localize.h"

#include <algorithm>
#include <utility>

#include "ir/builder.h"
#include "ir/opt/lanes.h"
#include "ir/opt/memory.h"
#include "ir/walk.h"
#include "lowering/entry_code.h"
#include "lowering/redirect.h"

namespace glsl_link::lowering {

using namespace ir;

namespace {

// The local takes over the global's initial value, which `head` then stores.
Value AddStandIn(Module& module, Value global, std::vector<Value>& head) {
  const Value local =
      CopyVariable(module, global, StorageClass::Function, module.PointeeOf(global));
  module.symbol(local) = {module.symbol(global).name};
  for (const Value initial : std::exchange(module[global].args, {})) {
    Builder(module, head).Store(local, initial);
  }
  return module[module.entry].locals.emplace_back(local);
}

// Leaves out those that are never written, or already written as they would be.
std::vector<Value> FindOutputsToShadow(const Module& module) {
  ValueMap<uint32_t> uses(module.value_count());
  ValueMap<bool> is_read(module.value_count());
  const Region& region = module[module.entry].region;
  ForEachInstruction(module, region, [&](Value value) {
    if (module[value].args.empty()) return;
    ++uses[module[value].args[0]];
    if (module[value].op == Op::Load) is_read[RootOf(module, module[value].args[0])] = true;
    if (module[value].op == Op::Modf) ++uses[module[value].args[1]];
  });
  for (const Value value : region.body) {
    if (module[value].op != Op::Store || module.stage == Stage::kGeometry) continue;
    if (uint32_t& count = uses[module[value].args[0]]; count == 1) count = 0;
  }
  std::vector<Value> outputs;
  for (const Value global : module.globals) {
    if (!IsVariableIn(module, global, StorageClass::Output) || uses[global] == 0) continue;
    const Type type = module.PointeeOf(global);
    // Writing all of a built-in array, or of an array of colours, would mean more than writing
    // part.
    const bool is_varying = module.stage != Stage::kFragment &&
                            module.symbol(global).decorations.Has(Decoration::Location) &&
                            !module[module.types.WithoutArrays(type)].is_block();
    if ((module[module.types.Lane(type)].is_scalar() || (is_varying && is_read[global])) &&
        !IsStorageOnly(module, type)) {
      outputs.push_back(global);
    }
  }
  return outputs;
}

}  // namespace

void LocalizePrivates(Module& module) {
  const auto is_private = [&](Value global) {
    return IsVariableIn(module, global, StorageClass::Private);
  };
  if (std::ranges::none_of(module.globals, is_private)) return;
  ValueMap<Value> locals(module.value_count());
  std::vector<Value> head;
  for (const Value global : module.globals) {
    if (is_private(global)) locals[global] = AddStandIn(module, global, head);
  }
  std::erase_if(module.globals, is_private);
  RedirectVariables(module, locals);
  PrependToEntry(module, head);
}

bool OwnsOutputs(Stage stage) {
  return stage == Stage::kVertex || stage == Stage::kTessEvaluation || stage == Stage::kGeometry ||
         stage == Stage::kFragment;
}

void StoreInitialOutputs(Module& module) {
  if (!OwnsOutputs(module.stage)) return;
  std::vector<Value> head;
  for (const Value global : module.globals) {
    if (module[global].args.empty() || !IsVariableIn(module, global, StorageClass::Output) ||
        !module.symbol(global).decorations.Has(Decoration::Location) ||
        module[module.InnermostOf(global)].is_block()) {
      continue;
    }
    Builder(module, head).Store(global, std::exchange(module[global].args, {})[0]);
  }
  PrependToEntry(module, head);
}

void ShadowOutputs(Module& module) {
  if (!OwnsOutputs(module.stage)) return;
  const std::vector<Value> outputs = FindOutputsToShadow(module);
  if (outputs.empty()) return;

  ValueMap<Value> shadows(module.value_count());
  std::vector<Value> head;
  for (const Value output : outputs) shadows[output] = AddStandIn(module, output, head);
  RedirectVariables(module, shadows);
  PrependToEntry(module, head);
  AtEachHandOver(module, [&](Value point, Builder& builder) {
    const std::span<const Value> args = module[point].args;
    const std::optional<uint64_t> stream = args.empty() ? 0 : module.BitsOf(args[0]);
    for (const Value output : outputs) {
      const uint32_t own = module.symbol(output).decorations.Get(Decoration::Stream).value_or(0);
      if (module.stage != Stage::kGeometry || stream.value_or(own) == own)
        builder.Store(output, builder.Load(shadows[output]));
    }
    return true;
  });
}

void ZeroInputs(Module& module, const std::vector<Value>& inputs) {
  if (inputs.empty()) return;
  ValueMap<Value> zeros(module.value_count());
  for (const Value input : inputs) zeros[input] = PrivateCopy(module, input);
  ReplaceVariables(module, zeros);
}

}  // namespace glsl_link::lowering
