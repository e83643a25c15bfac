#include "lowering/redirect.h"

#include <vector>

#include "ir/walk.h"

namespace glsl_link::lowering {
namespace {

using namespace ir;

Value ConvertValue(Builder& builder, Value value, Type to) {
  Module& module = builder.module();
  const Type from = module.TypeOf(value);
  if (from == to) return value;
  if (module[from].is_scalar() && module[to].is_vector()) {
    return builder.Insert(value, module.Zero(to), {0});
  }
  if (module[from].is_vector() && module[to].is_scalar()) return builder.Extract(value, {0});
  if (module[module.types.Lane(to)].is_bool()) {
    return builder.Emit(Op::INotEqual, to, {value, module.Zero(from)});
  }
  std::vector<Value> parts;
  for (uint32_t index = 0; index < module.types.PartCount(to); ++index) {
    const Type part = module.types.Part(to, index);
    parts.push_back(index < module.types.PartCount(from)
                        ? ConvertValue(builder, builder.Extract(value, {index}), part)
                        : module.Zero(part));
  }
  return builder.Emit(Op::CompositeConstruct, to, parts);
}

bool PassesThroughNonUniform(const Module& module, Value pointer) {
  for (; IsAccessChain(module[pointer].op); pointer = module[pointer].args[0]) {
    if ((module[pointer].flags & kNonUniform) != 0) return true;
  }
  return false;
}

}  // namespace

void RedirectPointers(Module& module, const ValueMap<bool>& moved, const Relocate& relocate) {
  RewriteInstructions(module, [&](Value value, Builder& builder) {
    if (IsAccessChain(module[value].op)) return !moved[RootOf(module, value)];
    bool redirected = false;
    for (Value& arg : module[value].args) {
      const Value root = RootOf(module, arg);
      if (!moved[root]) continue;
      builder.flags = PassesThroughNonUniform(module, arg) ? kNonUniform : 0;
      arg = relocate(builder, root, IndicesOf(module, arg));
      redirected = true;
    }
    if (!redirected) return true;
    builder.Imitate(value);
    const Instruction& user = module[value];
    if (user.op == Op::Store) {
      user.args[1] = ConvertValue(builder, user.args[1], module.PointeeOf(user.args[0]));
    } else if (user.op == Op::Load && module.PointeeOf(user.args[0]) != user.type) {
      module.Replace(value, ConvertValue(builder, builder.Load(user.args[0]), user.type));
    }
    return true;
  });
}

void ReplaceVariables(Module& module, const ValueMap<Value>& replacements) {
  ValueMap<bool> moved;
  bool any = false;
  for (Value& global : module.globals) {
    if (!replacements[global]) continue;
    moved[global] = any = true;
    global = replacements[global];
  }
  if (!any) return;
  RedirectPointers(module, moved,
                   [&](Builder& builder, Value variable, std::span<const Value> indices) {
                     return builder.AccessChain(replacements[variable], indices);
                   });
}

void ReplaceVariable(Module& module, Value variable, Value replacement) {
  ValueMap<Value> replacements;
  replacements[variable] = replacement;
  ReplaceVariables(module, replacements);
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
  module.SetArgs(copy, {module.Zero(type)});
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
