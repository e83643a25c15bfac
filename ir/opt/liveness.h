// Which lanes of which values the entry point's effects depend on.
#pragma once

#include <vector>

#include "ir/exit_targets.h"
#include "ir/module.h"
#include "ir/opt/lanes.h"

namespace glsl_link::ir {

// Needs: no calls. Nothing is needed until it is demanded, so a value that only feeds itself
// round a loop is dead. A store to a local, a private, a shared or an output variable is needed
// only for the lanes of that variable which are.
class Liveness {
 public:
  explicit Liveness(const Module& module);

  // What happens besides such stores: other stores, atomics, barriers, discards, emitted vertices,
  // and loops that may be waiting for another invocation.
  void DemandEffects();
  // Of each vector in `variable`, if it is a vector or arrays of one; else of all of it, or none.
  void DemandContent(Value variable, LaneMask lanes);

  LaneMask LanesOf(Value value) const { return nodes_[value].lanes; }
  LaneMask ContentOf(Value variable) const { return nodes_[variable].content; }

 private:
  struct Node {
    LaneMask lanes = 0;
    LaneMask content = 0;
    bool is_queued = false;
    Value parent;       // The construct that holds an instruction, or owns a result or a parameter.
    uint32_t list = 0;  // A variable's stores; a construct's breaks; a receiver's exits.
    uint32_t index = 0;  // Of a receiver.
  };
  // A list of the exits that go to one place, and that place's construct.
  struct Place {
    uint32_t list = 0;
    Value construct;
  };
  using Places = ExitTargets<Place>;

  uint32_t NewList();
  void Index(const Region& region, Value parent, const Places& places);
  void IndexConstruct(Value value, const Places& places);
  Place NewPlace(Value construct, const std::vector<Value>& receivers);
  void IndexStore(Value store);

  void Demand(Value value, LaneMask lanes);
  void DemandAll(Value value) { Demand(value, AllLanes(module_, module_.TypeOf(value))); }
  void AddContent(Value variable, LaneMask lanes);
  void Settle();
  void Propagate(Value value);
  void PropagateOperation(Value value);
  LaneMask ContentAt(Value pointer, LaneMask lanes) const;

  const Module& module_;
  ValueMap<Node> nodes_;
  std::vector<std::vector<Value>> lists_{{}};
  std::vector<Value> effects_;
  std::vector<Value> queue_;
};

// The lanes of each vector in `variable`, as DemandContent counts them.
LaneMask AllContent(const Module& module, Value variable);

}  // namespace glsl_link::ir
