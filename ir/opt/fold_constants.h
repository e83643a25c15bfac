#pragma once

#include <optional>
#include <span>

#include "ir/module.h"

namespace glsl_link::ir {

// The constant that `operation` gives when `args` stand for its own, or null.
//
// Nothing folds whose result is undefined or not finite, or has fewer than 32 bits. Of a precise or
// invariant value only that folds which every device rounds alike.
Value FoldConstants(Module& module, const Instruction& operation, std::span<const Value> args);

// Whether an execution mode asks for more than GLSL does: a rounding, flushed denormals, or that
// zeros keep their sign and NaNs spread. No float folds then.
bool HasFloatControls(const Module& module);

// The number in a constant float or double, or in every lane of a constant vector.
std::optional<double> FloatSplatOf(const Module& module, Value value);

// The same for the bits of an integer or a Boolean.
std::optional<uint64_t> BitsSplatOf(const Module& module, Value value);

}  // namespace glsl_link::ir
