// Adds code at the ends of an entry point.
#pragma once

#include <vector>

#include "ir/module.h"

namespace glsl_link::lowering {

inline void PrependToEntry(ir::Module& module, ir::List<ir::Value> code) {
  std::vector<ir::Value>& body = module[module.entry].region.body;
  body.insert(body.begin(), code.begin(), code.end());
}

// Just before its last exit.
inline void AppendToEntry(ir::Module& module, ir::List<ir::Value> code) {
  std::vector<ir::Value>& body = module[module.entry].region.body;
  body.insert(body.end() - 1, code.begin(), code.end());
}

}  // namespace glsl_link::lowering
