// Passes data between two types that stand for one thing.
#pragma once

#include <cstdint>
#include <optional>

#include "ir/builder.h"

namespace glsl_link::lowering {

// The member of `type` that stands for `member`, which is at `index` in its own struct. Only
// built-in blocks differ in their members, and SPIR-V need not name them.
std::optional<uint32_t> Counterpart(const ir::TypeInfo& type, const ir::StructMember& member,
                                    uint32_t index);

// Numbers go by GLSL's implicit conversions, and an integer that holds a bool becomes that bool.
// All else goes part by part: the parts that `type` lacks are dropped, and those it adds are zero.
ir::Value Convert(ir::Builder& builder, ir::Value value, ir::Type type);

}  // namespace glsl_link::lowering
