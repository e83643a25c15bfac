#include "lowering/flatten_blocks.h"

#include "ir/walk.h"
#include "lowering/split_variables.h"

namespace glsl_link::lowering {

using namespace ir;

namespace {

Shape ShapeOfBlock(const Module& module, Type type) {
  if (module[type].is_array())
    return {Shape::Kind::kKept, {ShapeOfBlock(module, module[type].element)}};
  return {Shape::Kind::kSplit, std::vector<Shape>(module[type].members.size())};
}

}  // namespace

void FlattenBlocks(Module& module, StorageClass storage) {
  std::vector<Value> blocks;
  for (const Value global : module.globals) {
    if (IsVariableIn(module, global, storage) && module[module.InnermostOf(global)].is_block()) {
      blocks.push_back(global);
    }
  }
  FlattenBlocks(module, blocks);
}

void FlattenBlocks(Module& module, const std::vector<Value>& blocks) {
  if (blocks.empty()) return;
  const uint32_t first_piece = module.value_count();
  std::vector<Split> splits;
  splits.reserve(blocks.size());
  for (const Value block : blocks)
    splits.push_back({block, ShapeOfBlock(module, module.PointeeOf(block))});
  SplitVariables(module, splits);

  // gl_PerVertex has members that the module has no capability for.
  const ValueMap<bool> used = FindUsedValues(module);
  std::erase_if(module.globals, [&](Value global) {
    const Symbol& symbol = module.symbol(global);
    return global.index >= first_piece && !used[global] &&
           !symbol.decorations.Has(Decoration::Location) &&
           !symbol.decorations.Has(Decoration::Offset);
  });
}

}  // namespace glsl_link::lowering
