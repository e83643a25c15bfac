// glslang allocates from a pool, which belongs to the thread.
#pragma once

#include <cstddef>

namespace glsl_link::ir::glsl {

// All use of glslang is within one of these. It empties the pool again at its end.
class PoolScope {
 public:
  PoolScope();
  PoolScope(const PoolScope&) = delete;
  PoolScope& operator=(const PoolScope&) = delete;
  ~PoolScope();

  static size_t BytesInUse();
};

}  // namespace glsl_link::ir::glsl
