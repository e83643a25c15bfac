#include "ir/opt/dead_code.h"

#include <vector>

#include "ir/exit_targets.h"
#include "ir/opt/memory.h"
#include "ir/walk.h"

namespace glsl_link::ir {
namespace {

class Sweeper {
 public:
  Sweeper(Module& module, const Liveness& liveness) : module_(module), liveness_(liveness) {}

  void Run() {
    Function& function = module_[module_.entry];
    Sweep(function.region, {});
    DropDead(function.locals);
    std::erase_if(module_.globals, [&](Value global) {
      return IsVariableIn(module_, global, StorageClass::Private) && IsDead(global);
    });
  }

 private:
  using Receivers = const std::vector<Value>*;

  using Destinations = ExitTargets<Receivers>;

  bool IsDead(Value value) const { return liveness_.LanesOf(value) == 0; }

  void DropDead(std::vector<Value>& values) const {
    std::erase_if(values, [&](Value value) { return IsDead(value); });
  }

  void DropDeadArguments(Instruction& exit, const std::vector<Value>& receivers) const {
    size_t kept = 0;
    for (size_t index = 0; index < receivers.size(); ++index) {
      if (!IsDead(receivers[index])) exit.args[kept++] = module_.Resolve(exit.args[index]);
    }
    exit.args = exit.args.first(kept);
  }

  void Sweep(Region& region, const Destinations& to) {
    size_t kept = 0;
    for (const Value value : region.body) {
      Instruction& instruction = module_[value];
      const Op op = instruction.op;
      if (const Receivers receivers = to.Of(op)) {
        DropDeadArguments(instruction, *receivers);
      } else if (IsDead(value) && !Is(op, kExit)) {
        continue;
      } else if (Is(op, kConstruct)) {
        SweepConstruct(value, to);
      } else if (const Value same = PassedThrough(value)) {
        module_.Replace(value, same);
        continue;
      } else {
        for (Value& arg : instruction.args) {
          arg = IsDead(arg) ? module_.Undef(module_.TypeOf(arg)) : module_.Resolve(arg);
        }
      }
      region.body[kept++] = value;
    }
    region.body.resize(kept);
  }

  // The argument that has every needed lane of a vector in the same place.
  Value PassedThrough(Value value) const {
    const Op op = module_[value].op;
    if (op != Op::CompositeInsert && op != Op::VectorShuffle) return {};
    if (!module_[module_.TypeOf(value)].is_vector()) return {};
    for (const Value arg : module_[value].args) {
      bool is_same = module_.TypeOf(arg) == module_.TypeOf(value);
      for (uint32_t lane = 0; is_same && lane < 4; ++lane) {
        is_same = !HasLane(liveness_.LanesOf(value), lane) ||
                  MovedFrom(module_, {value, lane}) == Lane{module_.Resolve(arg), lane};
      }
      if (is_same && !IsDead(arg)) return arg;
    }
    return {};
  }

  void SweepConstruct(Value value, const Destinations& to) {
    Instruction& instruction = module_[value];
    Construct& construct = module_.construct(value);
    if (instruction.op == Op::Loop) {
      std::vector<Value>& head = construct.regions[0].parameters;
      std::vector<Value>& tail = construct.regions[1].parameters;
      DropDeadArguments(instruction, head);
      Sweep(construct.regions[0], Destinations::InLoopBody(&tail, &construct.results));
      Sweep(construct.regions[1], {.yield = &head});
      DropDead(head);
      DropDead(tail);
    } else {
      instruction.args[0] = module_.Resolve(instruction.args[0]);
      for (Region& region : construct.regions)
        Sweep(region, to.InSelection(instruction.op, &construct.results));
    }
    DropDead(construct.results);
  }

  Module& module_;
  const Liveness& liveness_;
};

bool HasInvariantPart(const Module& module, Value output) {
  bool is_invariant = module.symbol(output).decorations.Has(Decoration::Invariant);
  for (const StructMember& member : module[module.InnermostOf(output)].members) {
    is_invariant |= member.decorations.Has(Decoration::Invariant);
  }
  return is_invariant;
}

}  // namespace

Liveness FindLiveLanes(const Module& module, const ValueMap<LaneMask>& unread) {
  Liveness liveness(module);
  liveness.DemandEffects();
  for (const Value global : module.globals) {
    if (!IsVariableIn(module, global, StorageClass::Output)) continue;
    liveness.DemandContent(global, AllContent(module, global) & ~unread[global]);
  }
  return liveness;
}

void RemoveDeadCode(Module& module, const Liveness& liveness) { Sweeper(module, liveness).Run(); }

void MarkInvariantValues(Module& module) {
  std::vector<Value> outputs;
  for (const Value global : module.globals) {
    if (IsVariableIn(module, global, StorageClass::Output) && HasInvariantPart(module, global)) {
      outputs.push_back(global);
    }
  }
  if (outputs.empty()) return;
  Liveness feeding(module);
  for (const Value output : outputs) feeding.DemandContent(output, AllContent(module, output));
  const auto mark = [&](Value value) {
    if (feeding.LanesOf(value) != 0 && module.TypeOf(value)) module[value].flags |= kInvariant;
  };
  ForEachInstruction(module, [&](Value value) {
    mark(value);
    if (!Is(module[value].op, kConstruct)) return;
    for (const Value result : module.construct(value).results) mark(result);
  });
}

}  // namespace glsl_link::ir
