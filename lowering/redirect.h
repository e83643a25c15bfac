// Moves variables: every access to one goes somewhere else, where the type may differ a little.
#pragma once

#include <functional>
#include <span>

#include "ir/builder.h"
#include "ir/module.h"

namespace glsl_link::lowering {

// Builds the pointer that stands for `indices` into `variable`.
using Relocate =
    std::function<ir::Value(ir::Builder&, ir::Value variable, std::span<const ir::Value> indices)>;

// Gives each user of a pointer into a `moved` variable the relocated pointer instead. A load or a
// store converts between the old type and the new one, as Convert does. To interpolate what is no
// longer an input is to load it. Leaves `globals` as it is.
void RedirectPointers(ir::Module& module, const ir::ValueMap<bool>& moved,
                      const Relocate& relocate);

// The same, from each variable that has a target to the like part of that. A target has a like
// type, or is a built-in block that has the variable as a member.
void RedirectVariables(ir::Module& module, const ir::ValueMap<ir::Value>& targets);

// Puts each variable's replacement in its place, in code and in `globals`.
void ReplaceVariables(ir::Module& module, const ir::ValueMap<ir::Value>& replacements);
void ReplaceVariable(ir::Module& module, ir::Value variable, ir::Value replacement);

// Replaces an array of inputs or outputs with one that has `length` elements for each vertex, and
// returns that. Any other variable stays.
ir::Value ResizeArray(ir::Module& module, ir::Value variable, uint32_t length);

// A new variable with the symbol, the flags and the position of `variable`. It is not in `globals`.
ir::Value CopyVariable(ir::Module& module, ir::Value variable, ir::StorageClass storage,
                       ir::Type pointee);

// A private variable, set to zero, to replace an input or output that has no other end.
ir::Value PrivateCopy(ir::Module& module, ir::Value variable);

// Gives every value the type that `change` makes of its type. `change` sees parts before wholes,
// with the parts already changed.
void ChangeTypes(ir::Module& module, const std::function<void(ir::TypeInfo&)>& change);

}  // namespace glsl_link::lowering
