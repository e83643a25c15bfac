#include "lowering/move_lanes.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "ir/builder.h"
#include "ir/walk.h"
#include "lowering/redirect.h"

namespace glsl_link::lowering {

using namespace ir;

namespace {

// One load or store, with the indices into its variable's dimensions.
class AccessMover {
 public:
  AccessMover(Builder& builder, std::vector<Value> indices, std::span<const Lane> homes)
      : builder_(builder), module_(builder.module()), indices_(std::move(indices)), homes_(homes) {}

  // Stores `stored`; if it is null, loads.
  Value Move(Type type, Value stored) {
    if (!module_[type].is_array()) {
      if (!stored) return Load(type);
      Store(stored);
      return {};
    }
    std::vector<Value> elements;
    for (uint32_t index = 0; index < module_[type].count; ++index) {
      indices_.push_back(module_.Int(static_cast<int32_t>(index)));
      elements.push_back(
          Move(module_[type].element, stored ? builder_.Extract(stored, {index}) : stored));
      indices_.pop_back();
    }
    return stored ? Value{} : builder_.Emit(Op::CompositeConstruct, type, elements);
  }

 private:
  Value LaneOf(Value value, uint32_t lane) { return builder_.Swizzle(value, {lane}); }

  Value Load(Type type) {
    std::vector<Value> lanes;
    for (const Lane& home : homes_) {
      Value from = home.value ? home.value : module_.Undef(module_.types.Lane(type));
      if (module_[from].op == Op::Variable)
        from = builder_.Load(builder_.AccessChain(from, indices_));
      lanes.push_back(LaneOf(from, home.index));
    }
    return builder_.Compose(type, lanes);
  }

  // Another invocation may own the other lanes of a home, so no store reads them first.
  void Store(Value stored) {
    for (uint32_t first = 0; first < homes_.size(); ++first) {
      const Value variable = homes_[first].value;
      if (!variable || std::ranges::count(homes_.first(first), variable, &Lane::value) > 0)
        continue;
      const Value pointer = builder_.AccessChain(variable, indices_);
      std::vector<uint32_t> picks(module_.types.LaneCount(module_.PointeeOf(pointer)));
      const bool is_whole = std::ranges::count(homes_, variable, &Lane::value) == std::ssize(picks);
      for (uint32_t lane = first; lane < homes_.size(); ++lane) {
        if (homes_[lane].value != variable) continue;
        picks[homes_[lane].index] = lane;
        if (is_whole) continue;
        const Value index = module_.Int(static_cast<int32_t>(homes_[lane].index));
        builder_.Store(builder_.AccessChain(pointer, {index}), LaneOf(stored, lane));
      }
      if (is_whole) builder_.Store(pointer, builder_.Swizzle(stored, picks));
    }
  }

  Builder& builder_;
  Module& module_;
  std::vector<Value> indices_;
  std::span<const Lane> homes_;
};

}  // namespace

bool CanMoveLanes(const Module& module, Type type, const Access& access) {
  const TypeInfo& info = module[type];
  if (access.escapes) return false;
  if (info.is_array()) {
    return (info.count > 0 || !access.is_whole) &&
           CanMoveLanes(module, info.element, access.Part(0));
  }
  return module[module.types.Lane(type)].is_scalar() && !access.is_dynamic &&
         !access.Part(0).escapes && !IsStorageOnly(module, type);
}

Value AddVariableLike(Module& module, Value model, uint32_t count) {
  Types& types = module.types;
  const Type vector = types.Vector(types.Lane(module.InnermostOf(model)), count);
  const Type type = types.WithInnermost(module.PointeeOf(model), vector);
  return CopyVariable(module, model, module.StorageOf(model), type);
}

void MoveLanes(Module& module, const ValueMap<std::optional<LaneHomes>>& homes) {
  RewriteInstructions(module, [&](Value value, Builder& builder) {
    const Instruction& access = module[value];
    if (access.args.empty()) return true;
    const Value root = RootOf(module, access.args[0]);
    const std::optional<LaneHomes>& moved = homes[root];
    if (!moved) return true;
    if (IsAccessChain(access.op)) return false;

    const Type type = module.PointeeOf(access.args[0]);
    const Type vector = module.InnermostOf(root);
    std::vector<Value> indices = IndicesOf(module, access.args[0]);
    std::span<const Lane> lanes(moved->data(), module.types.LaneCount(vector));
    if (module[vector].is_vector() && module[type].is_scalar()) {
      lanes = lanes.subspan(module.BitsOf(indices.back()).value_or(0), 1);
      indices.pop_back();
    }
    const Value stored = access.op == Op::Store ? access.args[1] : Value{};
    const Value loaded = AccessMover(builder, std::move(indices), lanes).Move(type, stored);
    if (!stored) module.Replace(value, loaded);
    return false;
  });
}

}  // namespace glsl_link::lowering
