// What both of Mesa's software drivers are told before they load.
#pragma once

#include <cstdlib>

namespace glsl_link::render {

// Compiling is nearly all of a comparison's cost, so LLVM does not optimise, and vectors are short.
// With one thread, fragments reach memory in a fixed order. A setting in the environment has the
// last word.
inline void ConfigureMesa() {
  setenv("GALLIVM_PERF", "nopt", 0);
  setenv("LP_NUM_THREADS", "0", 0);
  setenv("LP_NATIVE_VECTOR_WIDTH", "128", 0);
  setenv("MESA_SHADER_CACHE_DISABLE", "true", 0);
  setenv("LIBGL_ALWAYS_SOFTWARE", "true", 0);
  setenv("VK_LOADER_DRIVERS_SELECT", "*lvp*", 0);
  setenv("NODEVICE_SELECT", "1", 0);
}

}  // namespace glsl_link::render
