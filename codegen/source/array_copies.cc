#include "codegen/source/array_copies.h"

#include <algorithm>
#include <functional>
#include <vector>

#include "ir/builder.h"
#include "ir/walk.h"
#include "lowering/entry_code.h"
#include "lowering/target/resources.h"

namespace glsl_link::codegen {
namespace {

using namespace ir;

bool HoldsArray(const Module& module, Type type) {
  return module[type].op == Op::TypeArray ||
         std::ranges::any_of(module[type].members, [&](const StructMember& member) {
           return HoldsArray(module, member.type);
         });
}

Value PartOfValue(Builder& builder, Value whole, uint32_t index) {
  Module& module = builder.module();
  const Instruction& made = module[whole];
  const Type type = module.types.Part(made.type, index);
  if (made.op == Op::ConstantNull || made.op == Op::Undef) return module.Zero(type);
  const bool lists_parts = made.op == Op::ConstantComposite || made.op == Op::CompositeConstruct;
  return lists_parts && !module[made.type].is_vector() ? made.args[index]
                                                       : builder.Extract(whole, {index});
}

Value PointerToPart(Builder& builder, Value pointer, uint32_t index) {
  return builder.AccessChain(pointer, {builder.module().Int(static_cast<int32_t>(index))});
}

Value LoadByElement(Builder& builder, Value pointer) {
  const Module& module = builder.module();
  const Type type = module.PointeeOf(pointer);
  if (!HoldsArray(module, type)) return builder.Load(pointer);
  std::vector<Value> parts;
  for (uint32_t index = 0; index < module.types.PartCount(type); ++index) {
    parts.push_back(LoadByElement(builder, PointerToPart(builder, pointer, index)));
  }
  return builder.Emit(Op::CompositeConstruct, type, parts);
}

void StoreByElement(Builder& builder, Value pointer, Value value) {
  const Module& module = builder.module();
  const Type type = module.PointeeOf(pointer);
  if (!HoldsArray(module, type)) return builder.Store(pointer, value);
  for (uint32_t index = 0; index < module.types.PartCount(type); ++index) {
    const Value part = PartOfValue(builder, value, index);
    StoreByElement(builder, PointerToPart(builder, pointer, index), part);
  }
}

// Takes away one level of nesting, and returns whether there was one.
bool RemoveUnusedArrays(Module& module) {
  const ValueMap<bool> used = FindUsedValues(module);
  bool any = false;
  RewriteInstructions(module, [&](Value value, Builder&) {
    const bool is_unused = module[value].op == Op::CompositeConstruct && !used[value] &&
                           HoldsArray(module, module.TypeOf(value));
    any |= is_unused;
    return !is_unused;
  });
  return any;
}

void InitializeByElement(Module& module) {
  std::vector<Value> start;
  Builder builder(module, start);
  for (const Value global : module.globals) {
    if (!IsVariableIn(module, global, StorageClass::Private) || module[global].args.empty() ||
        !HoldsArray(module, module.PointeeOf(global))) {
      continue;
    }
    StoreByElement(builder, global, module[global].args[0]);
    module.SetArgs(global, {});
  }
  lowering::PrependToEntry(module, start);
}

void ExpandCopies(Module& module, const std::function<bool(const Instruction&)>& is_chosen) {
  bool any = false;
  RewriteInstructions(module, [&](Value value, Builder& builder) {
    const Instruction& instruction = module[value];
    const Op op = instruction.op;
    if (op != Op::Load && op != Op::Store && op != Op::CompositeExtract) return true;
    const Value subject = op == Op::Load ? value : instruction.args.back();
    if (!HoldsArray(module, module.TypeOf(subject)) || !is_chosen(instruction)) return true;
    any = true;
    if (op == Op::Load) {
      module.Replace(value, LoadByElement(builder, instruction.args[0]));
    } else if (op == Op::Store) {
      StoreByElement(builder, instruction.args[0], subject);
    } else {
      Value part = subject;
      for (const uint32_t index : instruction.literals) part = PartOfValue(builder, part, index);
      module.Replace(value, part);
    }
    return false;
  });
  while (any) any = RemoveUnusedArrays(module);
}

}  // namespace

void ExpandArrayCopies(Module& module) {
  InitializeByElement(module);
  ExpandCopies(module, [](const Instruction&) { return true; });
}

void ExpandBufferArrayCopies(Module& module) {
  ExpandCopies(module, [&](const Instruction& access) {
    return access.op != Op::CompositeExtract &&
           lowering::ResourceKindOf(module, RootOf(module, access.args[0])) ==
               lowering::ResourceKind::kStorageBuffer;
  });
}

}  // namespace glsl_link::codegen
