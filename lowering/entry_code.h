// Adds code where a stage starts and where it ends.
#pragma once

#include <vector>

#include "ir/builder.h"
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

// Calls `add(point, builder)` wherever the stage hands its outputs over: at each emitted vertex of
// a geometry stage, and at each return from the entry point of another. The builder stands just
// before `point`. `add` returns false if it has placed `point` itself.
template <typename Add>
void AtEachHandOver(ir::Module& module, const Add& add) {
  const bool emits = module.stage == ir::Stage::kGeometry;
  for (const ir::FunctionId id : module.functions) {
    if (!emits && id != module.entry) continue;
    ir::RewriteInstructions(module, module[id].region, [&](ir::Value value, ir::Builder& builder) {
      const ir::Op op = module[value].op;
      const bool is_point =
          emits ? op == ir::Op::EmitVertex || op == ir::Op::EmitStreamVertex : op == ir::Op::Return;
      return !is_point || add(value, builder);
    });
  }
}

}  // namespace glsl_link::lowering
