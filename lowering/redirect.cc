#include "lowering/redirect.h"

#include <utility>
#include <vector>

#include "ir/interface.h"
#include "ir/opt/lanes.h"
#include "ir/walk.h"
#include "lowering/convert.h"

namespace glsl_link::lowering {
namespace {

using namespace ir;

bool PassesThroughNonUniform(const Module& module, Value pointer) {
  for (; IsAccessChain(module[pointer].op); pointer = module[pointer].args[0]) {
    if ((module[pointer].flags & kNonUniform) != 0) return true;
  }
  return false;
}

// Fits `value` to the pointer that it has been given.
void FitToPointer(Builder& builder, Value value) {
  Module& module = builder.module();
  Instruction& user = module[value];
  const Value pointer = user.args[0];
  if (user.op >= Op::InterpolateAtCentroid && user.op <= Op::InterpolateAtOffset &&
      module.StorageOf(pointer) != StorageClass::Input) {
    user.op = Op::Load;
    user.args = user.args.first(1);
  }
  if (user.op == Op::Store) {
    user.args[1] = Convert(builder, user.args[1], module.PointeeOf(pointer));
  } else if (user.op == Op::Load && module.PointeeOf(pointer) != user.type) {
    module.Replace(value, Convert(builder, builder.Load(pointer), user.type));
  } else if (user.op == Op::ArrayLength) {
    const Type array = module.types.Part(module.PointeeOf(pointer), user.literals[0]);
    const uint32_t length = module[array].count;
    if (length != 0) module.Replace(value, module.Scalar(user.type, length));
  }
}

// The pointer into `target` that stands for `indices` into `variable`.
Value MatchingPointer(Builder& builder, Value variable, std::span<const Value> indices,
                      Value target) {
  Module& module = builder.module();
  Type from = module.PointeeOf(variable);
  Type to = module.PointeeOf(target);
  if (from == to) return builder.AccessChain(target, indices);
  std::vector<Value> path;
  const auto enter_counterpart = [&](const StructMember& member, uint32_t index) {
    index = Counterpart(module[to], member, index).value_or(index);
    path.push_back(module.Int(static_cast<int32_t>(index)));
    to = module.types.Part(to, index);
  };
  if (module[to].is_struct() && !module[from].is_struct()) {
    const Symbol& loose = module.symbol(variable);
    enter_counterpart({{}, loose.name, loose.decorations}, 0);
  }
  for (const Value index : indices) {
    const auto part = static_cast<uint32_t>(module.BitsOf(index).value_or(0));
    if (module[from].is_struct()) {
      enter_counterpart(module[from].members[part], part);
    } else {
      path.push_back(index);
      to = module[to].element;
    }
    from = module.types.Part(from, part);
  }
  return builder.AccessChain(target, path);
}

// `moved` is a ValueMap of what converts to bool.
void Redirect(Module& module, const auto& moved, const auto& relocate) {
  RewriteInstructions(module, [&](Value value, Builder& builder) {
    if (IsAccessChain(module[value].op)) return !moved[RootOf(module, value)];
    bool is_redirected = false;
    for (Value& arg : module[value].args) {
      const Value root = RootOf(module, arg);
      if (!moved[root]) continue;
      builder.flags = PassesThroughNonUniform(module, arg) ? kNonUniform : 0;
      arg = relocate(builder, root, IndicesOf(module, arg));
      is_redirected = true;
    }
    if (is_redirected) {
      builder.Imitate(value);
      FitToPointer(builder, value);
    }
    return true;
  });
}

}  // namespace

void RedirectPointers(Module& module, const ValueMap<bool>& moved, const Relocate& relocate) {
  Redirect(module, moved, relocate);
}

void RedirectVariables(Module& module, const ValueMap<Value>& targets) {
  Redirect(module, targets, [&](Builder& builder, Value variable, std::span<const Value> indices) {
    return MatchingPointer(builder, variable, indices, targets[variable]);
  });
}

void ReplaceVariables(Module& module, const ValueMap<Value>& replacements) {
  bool has_replaced = false;
  for (Value& global : module.globals) {
    if (!replacements[global]) continue;
    global = replacements[global];
    has_replaced = true;
  }
  if (has_replaced) RedirectVariables(module, replacements);
}

void ReplaceVariable(Module& module, Value variable, Value replacement) {
  ValueMap<Value> replacements;
  replacements[variable] = replacement;
  ReplaceVariables(module, replacements);
}

Value ResizeArray(Module& module, Value variable, uint32_t length) {
  const TypeInfo& array = module[PerVertexType(module, variable)];
  if (!array.is_array() || array.count == length) return variable;
  Type type = module.types.Array(array.element, length);
  if (IsArrayed(module, variable)) {
    type = module.types.Array(type, module[module.PointeeOf(variable)].count);
  }
  const Value resized = CopyVariable(module, variable, module.StorageOf(variable), type);
  ReplaceVariable(module, variable, resized);
  return resized;
}

Value CopyVariable(Module& module, Value variable, StorageClass storage, Type pointee) {
  const Value copy = module.AddVariable(storage, pointee, {});
  module.symbol(copy) = module.symbol(variable);
  module[copy].flags = module[variable].flags;
  module[copy].position = module[variable].position;
  return copy;
}

Value PrivateCopy(Module& module, Value variable) {
  const Type type = module.PointeeOf(variable);
  const Value copy = module.AddVariable(StorageClass::Private, type, {});
  if (HasZero(module, type)) module.SetArgs(copy, {module.Zero(type)});
  return copy;
}

void ChangeTypes(Module& module, const std::function<void(TypeInfo&)>& change) {
  TypeMap<Type> changed(module.types.size());
  const uint32_t count = module.types.size();
  // A part is interned before its whole. The exception, a buffer reference, stays as it is.
  for (Type type{1}; type.index < count; ++type.index) {
    TypeInfo info = module[type];
    if (info.is_pointer() && !info.name.empty()) {
      changed[type] = type;
      continue;
    }
    info.element = changed[info.element];
    for (StructMember& member : info.members) member.type = changed[member.type];
    change(info);
    changed[type] = module.types.Intern(std::move(info));
  }
  for (Value value{1}; value.index < module.value_count(); ++value.index) {
    module[value].type = changed[module[value].type];
  }
  for (const FunctionId id : module.functions) {
    module[id].return_type = changed[module[id].return_type];
  }
}

}  // namespace glsl_link::lowering
