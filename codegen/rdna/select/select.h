// From structured SSA form to machine instructions and branches, in the order of these passes.
#pragma once

#include "codegen/rdna/machine/machine.h"

namespace glsl_link::codegen::rdna {

// Leaves only machine opcodes, with operands that they can encode, besides structure, copies and
// the pseudo-operations on helper lanes. Needs: banks.
void Select(Function& function);

// Gives a construct's result and the values that flow into it one name, where their lives allow.
// This ends SSA form.
void Coalesce(Function& function);

// Turns structure into branches and changes of exec, and keeps helper lanes running while a
// derivative needs them.
void LowerControlFlow(Function& function);

}  // namespace glsl_link::codegen::rdna
