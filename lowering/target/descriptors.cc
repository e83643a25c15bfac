#include "lowering/target/descriptors.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "ir/interface.h"
#include "ir/walk.h"
#include "lowering/redirect.h"
#include "lowering/target/resources.h"

namespace glsl_link::lowering {
namespace {

using namespace ir;

constexpr uint32_t kCounterBytes = 4;
constexpr uint32_t kUniformMemory = 0x40;  // Of SPIR-V's memory semantics.
constexpr uint32_t kAtomicCounterMemory = 0x400;

bool IsDescriptorType(const TypeInfo& type) {
  return type.is_block() || type.op == Op::TypeImage || type.op == Op::TypeSampledImage ||
         type.op == Op::TypeSampler;
}

bool HoldsDescriptor(const Module& module, Type type) {
  const TypeInfo& info = module[module.types.WithoutArrays(type)];
  return IsDescriptorType(info) ||
         std::ranges::any_of(info.members, [&](const StructMember& member) {
           return HoldsDescriptor(module, member.type);
         });
}

bool NeedsFlattening(const Module& module, Value variable) {
  if (!IsVariableIn(module, variable, StorageClass::UniformConstant) &&
      !ResourceKindOf(module, variable)) {
    return false;
  }
  const Type type = module.PointeeOf(variable);
  const Type element = module[type].is_array() ? module[type].element : type;
  return !IsDescriptorType(module[element]) && HoldsDescriptor(module, element);
}

class DescriptorFlattener {
 public:
  explicit DescriptorFlattener(Module& module) : module_(module) {}

  void Run() {
    ValueMap<bool> moved;
    for (const Value global : std::vector(module_.globals)) {
      if (!NeedsFlattening(module_, global)) continue;
      moved[global] = true;
      next_binding_ = module_.symbol(global).decorations.Get(Decoration::Binding).value_or(0);
      std::vector<uint32_t> path{global.index};
      AddLeaves(module_.PointeeOf(global), module_.symbol(global).name, 1, path);
    }
    if (leaves_.empty()) return;
    RedirectPointers(module_, moved,
                     [&](Builder& builder, Value variable, std::span<const Value> indices) {
                       return Relocate(builder, variable, indices);
                     });
    // A struct stays for its data, which is the default block's to take.
    std::erase_if(module_.globals,
                  [&](Value global) { return moved[global] && ResourceKindOf(module_, global); });
  }

 private:
  // `path` is the variable's handle and then the members on the way.
  void AddLeaves(Type type, const std::string& name, uint32_t count, std::vector<uint32_t>& path) {
    const Type element = module_.types.WithoutArrays(type);
    count *= ElementCount(module_, type);
    if (IsDescriptorType(module_[element])) {
      const Value variable{path[0]};
      const Value leaf = CopyVariable(module_, variable, module_.StorageOf(variable),
                                      count == 1 ? element : module_.types.Array(element, count));
      module_.symbol(leaf).name = name;
      module_.symbol(leaf).decorations.Set(
          Decoration::DescriptorSet,
          module_.symbol(variable).decorations.Get(Decoration::DescriptorSet).value_or(0));
      module_.symbol(leaf).decorations.Set(Decoration::Binding, next_binding_++);
      leaves_[path] = module_.globals.emplace_back(leaf);
      return;
    }
    path.push_back(0);
    for (const StructMember& member : module_[element].members) {
      AddLeaves(member.type, name + "." + member.name, count, path);
      ++path.back();
    }
    path.pop_back();
  }

  Value Relocate(Builder& builder, Value variable, std::span<const Value> indices) {
    std::vector<uint32_t> path{variable.index};
    std::vector<std::pair<Value, uint32_t>> subscripts;  // With the length of each array.
    Type type = module_.PointeeOf(variable);
    size_t depth = 0;
    for (; depth < indices.size() && !IsDescriptorType(module_[type]); ++depth) {
      const auto member = static_cast<uint32_t>(module_.BitsOf(indices[depth]).value_or(0));
      if (module_[type].is_struct()) {
        path.push_back(member);
      } else {
        subscripts.emplace_back(indices[depth], DefaultLength(module_, type));
      }
      type = module_.types.Part(type, member);
    }
    if (!IsDescriptorType(module_[type])) return builder.AccessChain(variable, indices);
    const Value leaf = leaves_.at(path);
    std::vector<Value> rest(indices.begin() + static_cast<ptrdiff_t>(depth), indices.end());
    if (module_[module_.PointeeOf(leaf)].is_array()) {
      rest.insert(rest.begin(), LinearIndex(builder, subscripts));
    }
    return builder.AccessChain(leaf, rest);
  }

  // A constant if every subscript is one: a variable index needs a device feature.
  Value LinearIndex(Builder& builder, std::span<const std::pair<Value, uint32_t>> subscripts) {
    const Type integer = module_.types.Int();
    Value linear = module_.Int(0);
    for (const auto& [subscript, length] : subscripts) {
      const auto outer = module_.BitsOf(linear);
      const auto inner = module_.BitsOf(subscript);
      const Value scaled =
          outer ? module_.Scalar(integer, *outer * length)
                : builder.Emit(Op::IMul, integer, {linear, module_.Scalar(integer, length)});
      linear = outer && inner ? module_.Scalar(integer, *outer * length + *inner)
                              : builder.Emit(Op::IAdd, integer, {scaled, subscript});
    }
    return linear;
  }

  Module& module_;
  std::map<std::vector<uint32_t>, Value> leaves_;
  uint32_t next_binding_ = 0;
};

Type WithCounterStrides(Module& module, Type type) {
  TypeInfo info = module[type];
  if (!info.is_array()) return type;
  info.decorations.Set(Decoration::ArrayStride, kCounterBytes * ElementCount(module, info.element));
  info.element = WithCounterStrides(module, info.element);
  return module.types.Intern(std::move(info));
}

// `counters` are in the order of their offsets.
Value AddCounterBuffer(Module& module, uint32_t binding, std::span<const Value> counters) {
  const Global* first = module.symbol(counters[0]).declaration;
  TypeInfo type{.op = Op::TypeStruct};
  type.name = fmt::format("AtomicCounters{}",
                          first != nullptr ? first->qualifiers.binding.value_or(0) : binding);
  type.decorations.Set(Decoration::BufferBlock);
  for (const Value counter : counters) {
    const Symbol& symbol = module.symbol(counter);
    type.members.push_back({WithCounterStrides(module, module.PointeeOf(counter)), symbol.name});
    type.members.back().decorations.Set(Decoration::Offset,
                                        symbol.decorations.Get(Decoration::Offset).value_or(0));
  }
  const Value buffer =
      module.AddVariable(StorageClass::Uniform, module.types.Intern(std::move(type)), {});
  module.symbol(buffer).declaration = first;
  module.symbol(buffer).decorations.Set(Decoration::DescriptorSet, 0);
  module.symbol(buffer).decorations.Set(Decoration::Binding, binding);
  return module.globals.emplace_back(buffer);
}

void OrderCountersAsBuffers(Module& module) {
  ForEachInstruction(module, [&](Value value) {
    const Instruction& barrier = module[value];
    if (barrier.op != Op::MemoryBarrier && barrier.op != Op::ControlBarrier) return;
    const uint64_t semantics = module.BitsOf(barrier.args.back()).value_or(0);
    if ((semantics & kAtomicCounterMemory) == 0) return;
    barrier.args.back() = module.Scalar(module.TypeOf(barrier.args.back()),
                                        (semantics & ~kAtomicCounterMemory) | kUniformMemory);
  });
}

}  // namespace

bool PassesOpaqueAggregates(const Module& module) {
  if (module.functions.size() == 1) return false;
  bool found = false;
  ForEachInstruction(module, [&](Value value) {
    if (module[value].op != Op::FunctionCall) return;
    for (const Value arg : module[value].args) {
      if (!module[module.TypeOf(arg)].is_pointer()) continue;
      found |= module.StorageOf(arg) == StorageClass::AtomicCounter ||
               (!IsDescriptorType(module[module.PointeeOf(arg)]) &&
                NeedsFlattening(module, RootOf(module, arg)));
    }
  });
  return found;
}

void FlattenDescriptors(Module& module) { DescriptorFlattener(module).Run(); }

void GatherAtomicCounters(Module& module) {
  OrderCountersAsBuffers(module);
  std::erase(module.capabilities, Capability::AtomicStorage);
  std::erase(module.capabilities, Capability::AtomicStorageOps);
  std::erase(module.extensions, "SPV_KHR_shader_atomic_counter_ops");

  std::map<uint32_t, std::vector<Value>> by_binding;
  ValueMap<bool> moved;
  for (const Value global : module.globals) {
    if (!IsVariableIn(module, global, StorageClass::AtomicCounter)) continue;
    moved[global] = true;
    by_binding[module.symbol(global).decorations.Get(Decoration::Binding).value_or(0)].push_back(
        global);
  }
  if (by_binding.empty()) return;
  ValueMap<std::pair<Value, Value>> places;  // The buffer and the member.
  for (auto& [binding, counters] : by_binding) {
    std::ranges::stable_sort(counters, {}, [&](Value counter) {
      return module.symbol(counter).decorations.Get(Decoration::Offset);
    });
    const Value buffer = AddCounterBuffer(module, binding, counters);
    int32_t member = 0;
    for (const Value counter : counters) places[counter] = {buffer, module.Int(member++)};
  }
  RedirectPointers(module, moved,
                   [&](Builder& builder, Value counter, std::span<const Value> indices) {
                     std::vector<Value> path{places[counter].second};
                     path.insert(path.end(), indices.begin(), indices.end());
                     return builder.AccessChain(places[counter].first, path);
                   });
  std::erase_if(module.globals, [&](Value global) { return moved[global]; });
}

}  // namespace glsl_link::lowering
