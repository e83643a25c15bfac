// GlslangToSpv looks for each constant among all that it has made, which is quadratic. While one of
// these lives, the thread's lookups go to a hash table instead.
#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>

namespace glsl_link::ir::glsl {

struct ConstantIndex {
  ConstantIndex();
  ConstantIndex(const ConstantIndex&) = delete;
  ConstantIndex& operator=(const ConstantIndex&) = delete;
  ~ConstantIndex();

  // From the bytes of a type's id and of a value, to the constant's id.
  std::unordered_map<std::string, uint32_t> ids;
};

}  // namespace glsl_link::ir::glsl
