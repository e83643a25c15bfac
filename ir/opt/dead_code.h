#pragma once

#include "ir/module.h"
#include "ir/opt/liveness.h"

namespace glsl_link::ir {

// With every effect demanded, and every output but for the lanes in `unread`.
Liveness FindLiveLanes(const Module& module,
                       const ValueMap<LaneMask>& unread = ValueMap<LaneMask>());

// Leaves: no instruction, construct, result, parameter, local or private variable that `liveness`
// does not need. A lane that it does not need may become undefined.
void RemoveDeadCode(Module& module, const Liveness& liveness);

// Sets kInvariant on all that an invariant output depends on.
void MarkInvariantValues(Module& module);

}  // namespace glsl_link::ir
