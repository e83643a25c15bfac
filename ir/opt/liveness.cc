#include "ir/opt/liveness.h"

#include <utility>

#include "ir/opt/memory.h"
#include "ir/walk.h"

namespace glsl_link::ir {
namespace {

bool IsVolatileLoad(const Instruction& instruction) {
  return instruction.op == Op::Load && !instruction.literals.empty() &&
         (instruction.literals[0] & kVolatileAccess) != 0;
}

// Whether a loop may be repeating this read in order to wait for another invocation's write.
bool MayBeAwaited(const Module& module, const Instruction& read) {
  constexpr uint32_t kMakePointerVisible = 0x10;
  if (read.op != Op::Load) return read.op == Op::ImageRead || read.op == Op::ImageSparseRead;
  const Value root = RootOf(module, read.args[0]);
  const StorageClass storage = module.StorageOf(root);
  if (storage == StorageClass::Function || IsReadOnly(module, root)) return false;
  return storage == StorageClass::Workgroup || IsVolatile(module, root) ||
         (!read.literals.empty() && (read.literals[0] & kMakePointerVisible) != 0);
}

}  // namespace

LaneMask AllContent(const Module& module, Value variable) {
  return AllLanes(module, module.InnermostOf(variable));
}

Liveness::Liveness(const Module& module) : module_(module), nodes_(module.value_count()) {
  Index(module[module.entry].region, {}, {});
}

uint32_t Liveness::NewList() {
  lists_.emplace_back();
  return static_cast<uint32_t>(lists_.size() - 1);
}

void Liveness::Index(const Region& region, Value parent, const Places& places) {
  for (const Value value : region.body) {
    nodes_[value].parent = parent;
    const Op op = module_[value].op;
    if (const Place place = places.Of(op); place.construct) {
      lists_[place.list].push_back(value);
      if (op != Op::Yield) lists_[nodes_[place.construct].list].push_back(value);
    } else if (Is(op, kConstruct)) {
      IndexConstruct(value, places);
    } else if (op == Op::Store) {
      IndexStore(value);
    } else if (Is(op, kRemovable) ? IsVolatileLoad(module_[value]) : op != Op::Unreachable) {
      effects_.push_back(value);
    } else if (const Value loop = places.break_loop.construct;
               loop && MayBeAwaited(module_, module_[value])) {
      effects_.push_back(loop);
    }
  }
}

Liveness::Place Liveness::NewPlace(Value construct, const std::vector<Value>& receivers) {
  const uint32_t list = NewList();
  for (uint32_t index = 0; index < receivers.size(); ++index) {
    nodes_[receivers[index]] = {.parent = construct, .list = list, .index = index};
  }
  return {list, construct};
}

void Liveness::IndexConstruct(Value value, const Places& places) {
  const Construct& construct = module_.construct(value);
  nodes_[value].list = NewList();
  const Place after = NewPlace(value, construct.results);
  if (module_[value].op != Op::Loop) {
    const Places inner = places.InSelection(module_[value].op, after);
    for (const Region& region : construct.regions) Index(region, value, inner);
    return;
  }
  const Place head = NewPlace(value, construct.regions[0].parameters);
  const Place tail = NewPlace(value, construct.regions[1].parameters);
  lists_[head.list].push_back(value);
  Index(construct.regions[0], value, Places::InLoopBody(tail, after));
  Index(construct.regions[1], value, {.yield = head, .break_loop = after});
}

void Liveness::IndexStore(Value store) {
  const Value root = RootOf(module_, module_[store].args[0]);
  const StorageClass storage = module_.StorageOf(root);
  // Shared blocks lie over each other.
  const bool is_alone =
      storage == StorageClass::Function || storage == StorageClass::Private ||
      storage == StorageClass::Output ||
      (storage == StorageClass::Workgroup && !module_[module_.PointeeOf(root)].is_block());
  if (module_[root].op != Op::Variable || !is_alone) return effects_.push_back(store);
  if (nodes_[root].list == 0) nodes_[root].list = NewList();
  lists_[nodes_[root].list].push_back(store);
}

void Liveness::DemandEffects() {
  for (const Value effect : effects_) {
    DemandAll(module_[effect].op == Op::Store ? module_[effect].args[1] : effect);
    Demand(effect, 1);
  }
  Settle();
}

void Liveness::DemandContent(Value variable, LaneMask lanes) {
  AddContent(variable, lanes);
  Settle();
}

void Liveness::Demand(Value value, LaneMask lanes) {
  Node& node = nodes_[value];
  if ((lanes & ~node.lanes) == 0) return;
  // What an invariant value is made of must not depend on which of its lanes a program needs.
  const bool is_invariant = (module_[value].flags & kInvariant) != 0;
  node.lanes |= is_invariant ? AllLanes(module_, module_.TypeOf(value)) : lanes;
  if (!std::exchange(node.is_queued, true)) queue_.push_back(value);
}

// The lanes of its variable's content that `lanes` of the value at `pointer` are.
LaneMask Liveness::ContentAt(Value pointer, LaneMask lanes) const {
  const LaneMask all = AllContent(module_, RootOf(module_, pointer));
  const TypeInfo& pointee = module_[module_.PointeeOf(pointer)];
  if (all == 1 || pointee.is_array()) return all;
  if (pointee.is_vector()) return lanes;
  const uint64_t lane = module_.BitsOf(module_[pointer].args.back()).value_or(~0U);
  return lane < 4 ? LaneBit(static_cast<uint32_t>(lane)) : all;
}

void Liveness::AddContent(Value variable, LaneMask lanes) {
  Node& node = nodes_[variable];
  if ((lanes & ~node.content) == 0) return;
  node.content |= lanes;
  for (const Value store : lists_[node.list]) {
    const Value pointer = module_[store].args[0];
    const Value stored = module_[store].args[1];
    const LaneMask all = AllLanes(module_, module_.TypeOf(stored));
    const LaneMask needed = ContentAt(pointer, all) & lanes;
    if (needed == 0) continue;
    Demand(store, 1);
    Demand(stored, all == 1 || AllContent(module_, variable) == 1 ? all : needed);
  }
}

void Liveness::Settle() {
  while (!queue_.empty()) {
    const Value value = queue_.back();
    queue_.pop_back();
    nodes_[value].is_queued = false;
    Propagate(value);
  }
}

void Liveness::Propagate(Value value) {
  const Node node = nodes_[value];
  const Instruction& instruction = module_[value];
  if (node.parent) Demand(node.parent, 1);
  switch (instruction.op) {
    case Op::Result:
    case Op::Parameter:
      for (const Value exit : lists_[node.list]) Demand(module_[exit].args[node.index], node.lanes);
      return;
    case Op::If:
    case Op::Switch:
      Demand(instruction.args[0], 1);
      [[fallthrough]];
    case Op::Loop:
      for (const Value exit : lists_[node.list]) Demand(exit, 1);
      return;
    case Op::BreakLoop:
    case Op::BreakSwitch:
    case Op::Continue:
    case Op::ConstantComposite:
      return;
    case Op::Load:
      if (const Value root = RootOf(module_, instruction.args[0]);
          module_[root].op == Op::Variable) {
        AddContent(root, ContentAt(instruction.args[0], node.lanes));
      }
      [[fallthrough]];
    case Op::AccessChain:
    case Op::InBoundsAccessChain:
      for (const Value arg : instruction.args) Demand(arg, 1);
      return;
    case Op::Store:
      Demand(instruction.args[0], 1);
      for (const Value scope : instruction.args.subspan(2)) Demand(scope, 1);
      return;
    default:
      return PropagateOperation(value);
  }
}

void Liveness::PropagateOperation(Value value) {
  const Instruction& instruction = module_[value];
  const LaneMask lanes = nodes_[value].lanes;
  if (instruction.args.empty()) return;
  if (MovedFrom(module_, {value, 0}).value != value) {
    for (uint32_t lane = 0; lanes >> lane != 0; ++lane) {
      const Lane from = HasLane(lanes, lane) ? MovedFrom(module_, {value, lane}) : Lane{};
      if (from.value) Demand(from.value, LaneBit(from.index));
    }
    return;
  }
  // An undefined divisor would make the whole division undefined.
  const bool is_lanewise = Is(instruction.op, kLanewise) && !MayTrap(instruction.op);
  for (const Value arg : instruction.args) {
    const TypeInfo& type = module_[module_.TypeOf(arg)];
    Demand(arg, is_lanewise && type.is_vector() ? lanes : AllLanes(module_, module_.TypeOf(arg)));
    if (!type.is_pointer()) continue;
    if (const Value root = RootOf(module_, arg); module_[root].op == Op::Variable) {
      AddContent(root, AllContent(module_, root));
    }
  }
}

}  // namespace glsl_link::ir
