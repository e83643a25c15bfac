// Makes each opaque uniform something that one of Vulkan's descriptors can be.
#pragma once

#include "ir/module.h"

namespace glsl_link::lowering {

// Whether a call passes something that the two passes below must see the variable of.
bool PassesOpaqueAggregates(const ir::Module& module);

// Takes each sampler and image out of its struct, as a variable such as "light.map" with the next
// of the struct's bindings. The arrays around a resource, at any depth, become one array.
void FlattenDescriptors(ir::Module& module);

// Makes the atomic counters of each binding the members of one storage buffer.
void GatherAtomicCounters(ir::Module& module);

}  // namespace glsl_link::lowering
