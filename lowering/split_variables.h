// Splits variables into smaller ones.
#pragma once

#include <vector>

#include "ir/module.h"
#include "lowering/accesses.h"

namespace glsl_link::lowering {

// What becomes of one level of a variable's type.
struct Shape {
  enum class Kind : uint8_t {
    kWhole,  // It is a variable.
    kSplit,  // Each part is on its own.
    kKept,   // An array whose dimension every variable below it has.
  };

  Kind kind = Kind::kWhole;
  std::vector<Shape> parts;  // One for each member, or one for all elements.
};

// Splits structs, and arrays at each level that only constants index. For a varying it also splits
// matrices, and what is only ever copied whole, so that each location is on its own.
Shape ChooseShape(const ir::Module& module, ir::Type type, const Access& access, bool is_varying);

struct Split {
  ir::Value variable;
  Shape shape;
};

// The pieces take their variable's place among the globals or the locals, with its declaration, its
// decorations and their parts of its initial value. Those of an input or an output also get their
// members' decorations, and locations that follow on from the variable's.
void SplitVariables(ir::Module& module, const std::vector<Split>& splits);

// Needs: no calls. Splits the locals as ChooseShape says. Returns whether there was one to split.
bool SplitLocals(ir::Module& module);

}  // namespace glsl_link::lowering
