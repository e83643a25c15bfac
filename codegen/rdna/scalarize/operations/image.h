#pragma once

#include "codegen/rdna/scalarize/operations/translation.h"

namespace glsl_link::codegen::rdna {

// `data` is what the instruction takes: for a compare-and-swap, the new value and the expected one.
Operand EmitImageAtomic(Translation& stage, const ir::Instruction& texel_pointer, Atomic operation,
                        Operand data);

// The face coordinates of a direction, then those of the gradients that `gradients` held.
// `layer` is no operand unless the image is an array.
Operands ProjectOntoCube(Builder& build, std::span<const Operand> direction, Operand layer,
                         Operands& gradients);

}  // namespace glsl_link::codegen::rdna
