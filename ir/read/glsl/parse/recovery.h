// glslang's grammar stops at a syntax error. To find the errors after it, the source is parsed
// again with that statement repaired or left out.
#pragma once

#include <cstddef>
#include <vector>

namespace glsl_link::ir::glsl {

struct Recovery {
  // The tokens from `begin` up to `end` are left out. If there are none, a ';' is put there.
  struct Repair {
    size_t begin = 0;
    size_t end = 0;
  };

  std::vector<Repair> repairs;  // In order.
  size_t reported_until = 0;    // The token up to which an earlier parse has reported everything.
};

}  // namespace glsl_link::ir::glsl
