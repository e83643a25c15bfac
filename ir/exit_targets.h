#pragma once

#include "ir/op.h"

namespace glsl_link::ir {

// What a walk keeps for each place that an exit of the current region may go to.
template <typename Place>
struct ExitTargets {
  Place yield{};
  Place break_loop{};
  Place continue_loop{};
  Place break_switch{};

  // A default Place for any other operation.
  Place Of(Op op) const {
    switch (op) {
      case Op::Yield:
        return yield;
      case Op::BreakLoop:
        return break_loop;
      case Op::Continue:
        return continue_loop;
      case Op::BreakSwitch:
        return break_switch;
      default:
        return {};
    }
  }

  // For the regions of an If or a Switch, which `after` follows.
  ExitTargets InSelection(Op op, Place after) const {
    return {after, break_loop, continue_loop, op == Op::Switch ? after : break_switch};
  }
  static ExitTargets InLoopBody(Place continuing, Place after) {
    return {continuing, after, continuing};
  }
};

}  // namespace glsl_link::ir
