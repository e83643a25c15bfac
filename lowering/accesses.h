// How code reaches into variables.
#pragma once

#include <vector>

#include "ir/module.h"

namespace glsl_link::lowering {

// One level of a variable's type. The elements of an array, and the columns of a matrix, count as
// one part.
struct Access {
  bool is_whole = false;     // Loaded or stored as one value.
  bool escapes = false;      // Given by pointer to anything but a plain load or store.
  bool is_dynamic = false;   // Indexed by what is not a constant within its bounds.
  uint32_t used_length = 0;  // 1 more than the highest constant index.
  std::vector<Access> parts;

  bool is_used() const { return is_whole || escapes || !parts.empty(); }
  const Access& Part(size_t index) const;
  void Merge(const Access& other);
};

// For each variable of that storage class.
ir::ValueMap<Access> FindAccesses(const ir::Module& module, ir::StorageClass storage);

}  // namespace glsl_link::lowering
