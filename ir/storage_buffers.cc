#include "ir/storage_buffers.h"

#include <utility>

#include "ir/walk.h"

namespace glsl_link::ir {
namespace {

Type WithoutBufferBlock(Module& module, Type type) {
  const Type innermost = module.types.WithoutArrays(type);
  if (!module[innermost].decorations.Has(Decoration::BufferBlock)) return type;
  TypeInfo block = module[innermost];
  block.decorations.Remove(Decoration::BufferBlock);
  block.decorations.Set(Decoration::Block);
  return module.types.WithInnermost(type, module.types.Intern(std::move(block)));
}

}  // namespace

void UseStorageBufferClass(Module& module) {
  const auto retype = [&](Value pointer) {
    module[pointer].type = module.types.Pointer(
        StorageClass::StorageBuffer, WithoutBufferBlock(module, module.PointeeOf(pointer)));
  };
  for (const Value global : module.globals) {
    if (module[module.InnermostOf(global)].decorations.Has(Decoration::BufferBlock)) retype(global);
  }
  ForEachInstruction(module, [&](Value value) {
    Instruction& instruction = module[value];
    if (instruction.args.empty() ||
        module.StorageOf(instruction.args[0]) != StorageClass::StorageBuffer)
      return;
    if (IsAccessChain(instruction.op) || instruction.op == Op::CopyObject) retype(value);
    if (instruction.op == Op::Load) instruction.type = module.PointeeOf(instruction.args[0]);
  });
}

}  // namespace glsl_link::ir
