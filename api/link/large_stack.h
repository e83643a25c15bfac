// glslang and our passes recurse as deep as a source nests, and an engine's worker thread may have
// little stack. So a link runs on a stack of its own, on the caller's thread.
#pragma once

#include <functional>

namespace glsl_link {

// Exceptions pass through both.
void RunOnLargeStack(const std::function<void()>& work);

// From inside `work`, for the caller's own code: its runtime may check which stack it is on.
void RunOnCallersStack(const std::function<void()>& callback);

}  // namespace glsl_link
