// Checks the rules that module.h states.
#pragma once

#include <optional>
#include <string>

#include "ir/module.h"

namespace glsl_link::ir {

// What a pass may need of a module, beyond its being valid.
enum Form : uint8_t {
  kAnyForm = 0,
  kNoCalls = 1 << 0,
  kFlatInterface = 1 << 1,  // No input or output is a block.
};

// The first fault, if there is one.
std::optional<std::string> Validate(const Module& module, uint8_t form = kAnyForm);

}  // namespace glsl_link::ir
