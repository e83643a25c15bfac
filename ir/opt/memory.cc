#include "ir/opt/memory.h"

#include <algorithm>
#include <vector>

#include "ir/opt/lanes.h"
#include "ir/walk.h"

namespace glsl_link::ir {
bool IsVolatile(const Module& module, Value root) {
  const auto says_so = [](const Decorations& decorations) {
    return decorations.Has(Decoration::Volatile) || decorations.Has(Decoration::Coherent) ||
           decorations.built_in() == BuiltIn::HelperInvocation;
  };
  if (module[root].op == Op::Variable && says_so(module.symbol(root).decorations)) return true;
  const TypeInfo& block = module[module.InnermostOf(root)];
  return std::ranges::any_of(block.members, says_so, &StructMember::decorations);
}

bool IsReadOnly(const Module& module, Value pointer) {
  const Value root = RootOf(module, pointer);
  switch (module.StorageOf(root)) {
    case StorageClass::Input:
      return !IsVolatile(module, root);
    case StorageClass::UniformConstant:
    case StorageClass::PushConstant:
      return true;
    case StorageClass::Uniform:
      return !module[module.InnermostOf(root)].decorations.Has(Decoration::BufferBlock);
    default:
      return false;
  }
}

Memory::Memory(Folder& folder, const Function& function)
    : folder_(folder), module_(folder.module()) {
  const auto is_private = [&](Value global) {
    return IsVariableIn(module_, global, StorageClass::Private);
  };
  if (function.locals.empty() && std::ranges::none_of(module_.globals, is_private)) return;
  CountWrites(function);
  for (const Value global : module_.globals) {
    if (is_private(global) && writes_[global] == 0 && !module_[global].args.empty()) {
      tables_[module_[global].args[0]] = global;
    }
  }
}

void Memory::CountWrites(const Function& function) {
  ForEachInstruction(module_, function.region, [&](Value value) {
    const Instruction& instruction = module_[value];
    if (instruction.op == Op::Load || IsAccessChain(instruction.op)) return;
    for (const Value arg : instruction.args) {
      if (module_[module_.TypeOf(arg)].is_pointer()) ++writes_[RootOf(module_, arg)];
    }
  });
}

// A descriptor need only be bound if the code that reads it runs.
bool Memory::IsSurelyBound(Value root) const {
  if (module_.StorageOf(root) != StorageClass::Uniform) return true;
  return !module_[module_.PointeeOf(root)].is_array() && facts_[root].value &&
         folder_.IsOpen(facts_[root].scope);
}

bool Memory::CanReadEarly(Value pointer) const {
  const auto is_constant = [&](Value index) { return module_.BitsOf(index).has_value(); };
  return IsReadOnly(module_, pointer) && IsSurelyBound(RootOf(module_, pointer)) &&
         std::ranges::all_of(IndicesOf(module_, pointer), is_constant);
}

void Memory::Forget() { last_forgetting_ = ++now_; }

uint32_t& Memory::LastWrite(Value root) {
  return IsVariableIn(module_, root, StorageClass::Function) ? last_local_write_[root]
                                                             : last_shared_write_;
}

Value Memory::Load(Value load) {
  const Value pointer = module_[load].args[0];
  if (!module_[load].literals.empty()) return folder_.Append(load);
  if (IsReadOnly(module_, pointer)) return LoadReadOnly(load);
  const Value root = RootOf(module_, pointer);
  if (module_.StorageOf(root) == StorageClass::Private && writes_[root] == 0) {
    const Value part =
        module_[root].args.empty() ? Value{} : LoadFromCopy(load, module_[root].args[0]);
    return part ? part : folder_.Number(load);
  }
  // A local with one store holds that store's value wherever the store is visible.
  if (const Fact whole = facts_[root]; IsVariableIn(module_, root, StorageClass::Function) &&
                                       writes_[root] == 1 && whole.value &&
                                       folder_.IsOpen(whole.scope)) {
    if (const Value part = LoadFromCopy(load, whole.value)) return part;
  }
  if (IsVolatile(module_, root)) return folder_.Append(load);
  const Fact fact = facts_[pointer];
  if (fact.value && folder_.IsOpen(fact.scope) &&
      fact.time >= std::max(last_forgetting_, LastWrite(root)) &&
      (module_[load].flags & kNonUniform) == 0) {
    return fact.value;
  }
  if (pointer != root || writes_[root] != 1) facts_[pointer] = {load, folder_.scope(), now_};
  return folder_.Append(load);
}

// A lane is taken from a load of its whole vector, which the other lanes then share.
Value Memory::LoadReadOnly(Value load) {
  if (const Value root = RootOf(module_, module_[load].args[0]); !IsSurelyBound(root)) {
    facts_[root] = {load, folder_.scope()};
  }
  const Instruction& chain = module_[module_[load].args[0]];
  const Type type = module_.TypeOf(load);
  if (!IsAccessChain(chain.op) || !module_[type].is_scalar() || IsStorageOnly(module_, type) ||
      ((chain.flags | module_[load].flags) & kNonUniform) != 0) {
    return folder_.Number(load);
  }
  const std::span<const Value> to_vector = chain.args.first(chain.args.size() - 1);
  Type vector = module_.PointeeOf(chain.args[0]);
  for (const Value index : to_vector.subspan(1)) {
    vector = module_.types.Part(vector, static_cast<uint32_t>(module_.BitsOf(index).value_or(0)));
  }
  if (!module_[vector].is_vector()) return folder_.Number(load);
  const Value pointer = folder_.Fold(
      Op::AccessChain, module_.types.Pointer(module_.StorageOf(chain.args[0]), vector), to_vector);
  return folder_.Fold(Op::VectorExtractDynamic, type,
                      {folder_.Number(Op::Load, vector, {pointer}), chain.args.back()});
}

// Reads the original instead of a variable that holds `content`; null if there is none to point at.
Value Memory::LoadFromCopy(Value load, Value content) {
  const Value pointer = module_[load].args[0];
  const Type type = module_.TypeOf(load);
  std::vector<Value> chain = IndicesOf(module_, pointer);
  if (chain.empty()) return content;
  std::vector<uint32_t> path;
  Type part = module_.TypeOf(content);
  for (const Value index : chain) {
    const uint64_t known = module_.BitsOf(index).value_or(~0U);
    if (known >= module_.types.PartCount(part)) break;
    path.push_back(static_cast<uint32_t>(known));
    part = module_.types.Part(part, path.back());
  }
  if (path.size() == chain.size()) return folder_.Fold(Op::CompositeExtract, type, {content}, path);

  // Parts of the content may have been taken out, or given another layout, on the way.
  const bool keeps_type = !module_[type].is_struct() && !module_[type].is_array();
  while (module_[content].op == Op::CompositeExtract ||
         (keeps_type && module_[content].op == Op::CopyLogical)) {
    const std::span<const uint32_t> outer = module_[content].literals;
    for (size_t at = outer.size(); at-- > 0;) {
      chain.insert(chain.begin(), module_.Int(static_cast<int32_t>(outer[at])));
    }
    content = module_[content].args[0];
  }
  Value original;
  if (Is(module_[content].op, kConstant)) {
    original = TableFor(content);
  } else if (const Instruction& copied = module_[content];
             copied.op == Op::Load && (copied.flags & kNonUniform) == 0 &&
             IsReadOnly(module_, copied.args[0]) &&
             // Vulkan lets only a dynamically uniform index into push constants.
             module_.StorageOf(copied.args[0]) != StorageClass::PushConstant) {
    original = copied.args[0];
  }
  if (!original || original == RootOf(module_, pointer)) return {};
  chain.insert(chain.begin(), original);
  const Type to_part = module_.types.Pointer(module_.StorageOf(original), type);
  return folder_.Number(Op::Load, type, {folder_.Fold(Op::AccessChain, to_part, chain)});
}

Value Memory::TableFor(Value constant) {
  if (!tables_[constant]) {
    const Value table =
        module_.AddVariable(StorageClass::Private, module_.TypeOf(constant), "table");
    module_.SetArgs(table, {constant});
    module_.globals.push_back(table);
    tables_[constant] = table;
  }
  return tables_[constant];
}

void Memory::Store(Value store) {
  const Instruction& instruction = module_[store];
  const Value pointer = instruction.args[0];
  if (module_[instruction.args[1]].op == Op::Undef) return;
  folder_.Append(store);
  LastWrite(RootOf(module_, pointer)) = ++now_;
  if (instruction.literals.empty()) facts_[pointer] = {instruction.args[1], folder_.scope(), now_};
}

}  // namespace glsl_link::ir
