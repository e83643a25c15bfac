// Decorations as GLSL's qualifiers. Each result is empty or ends in a space.
#pragma once

#include <string>
#include <vector>

#include "ir/module.h"
#include "ir/source.h"

namespace glsl_link::codegen {

// `layout(...)` with `items`, and then one for each decoration that has one.
std::string LayoutQualifier(const ir::Decorations& decorations, ir::StorageClass storage,
                            std::vector<std::string> items = {});

// Invariance, interpolation and memory access, in the order that GLSL 1.30 asks for.
std::string OtherQualifiers(const ir::Decorations& decorations);

// No decoration says this.
bool IsDeclaredSmooth(const ir::Symbol& symbol);

// "in ", "attribute ", "varying " or "out ".
std::string InterfaceKeyword(ir::Stage stage, ir::StorageClass storage, bool legacy);

}  // namespace glsl_link::codegen
