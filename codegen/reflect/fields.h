// Describes types and values for the reflection.
#pragma once

#include <string>
#include <vector>

#include "codegen/reflect/reflection.h"
#include "ir/declarations.h"
#include "ir/module.h"

namespace glsl_link::codegen {

// `decorations` are the variable's or the member's.
Field DescribeField(const ir::Module& module, std::string name, ir::Type type,
                    const ir::Decorations& decorations);

// A block holds a bool as a uint; only the declaration tells the two apart.
void RestoreBools(Field& field, const ir::DeclaredType& declared);

// The scalars of a uniform's initialiser, in order. Empty if it has none.
std::vector<Number> InitialValue(const ir::Global& uniform);

Number DefaultValue(const ir::Module& module, ir::Value specialization_constant);

std::string ScalarName(const ir::TypeInfo& scalar);

}  // namespace glsl_link::codegen
