// Vectors stay vectors in the IR, so passes reason about their lanes.
#pragma once

#include <cstdint>

#include "ir/module.h"

namespace glsl_link::ir {

// A bit for each lane of a vector. Any other value has one lane.
using LaneMask = uint8_t;

inline LaneMask LaneBit(uint32_t lane) { return static_cast<LaneMask>(1U << lane); }
inline bool HasLane(LaneMask mask, uint32_t lane) { return (mask >> lane & 1) != 0; }
inline LaneMask AllLanes(const Module& module, Type type) {
  return static_cast<LaneMask>(LaneBit(module.types.LaneCount(type)) - 1);
}

// Whether `op` only moves lanes or parts.
inline bool IsMovement(Op op) { return op >= Op::VectorShuffle && op <= Op::CompositeInsert; }

// Whether `op` is a division or a remainder that one bad lane makes undefined as a whole.
inline bool MayTrap(Op op) { return op >= Op::UDiv && op <= Op::SMod && op != Op::FDiv; }

// One lane of a scalar or a vector. It has no value if it is undefined.
struct Lane {
  Value value;
  uint32_t index = 0;

  auto operator<=>(const Lane&) const = default;
};

// The lane of an argument that a constant, a shuffle, an insertion, an extraction or a construction
// takes `lane` from; `lane` itself for any other operation.
Lane MovedFrom(const Module& module, Lane lane);

// Follows MovedFrom to where the lane is computed, or to a scalar constant.
Lane SourceOf(const Module& module, Lane lane);

// Whether the module's capabilities allow only loads, stores and conversions of `type`'s lanes.
bool IsStorageOnly(const Module& module, Type type);

// Whether Module::Zero may be asked for `type`. SPIR-V has no null buffer reference.
bool HasZero(const Module& module, Type type);

}  // namespace glsl_link::ir
