#pragma once

#include <string>
#include <string_view>

#include "codegen/rdna/machine/machine.h"

namespace glsl_link::codegen::rdna {

// One finished instruction in LLVM's assembly syntax. A label is `label_prefix` and its number.
std::string AssemblyText(const Instruction& instruction, std::string_view label_prefix);

}  // namespace glsl_link::codegen::rdna
