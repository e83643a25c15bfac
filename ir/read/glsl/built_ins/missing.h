// For the generator: what glslang's built-ins lack.
#pragma once

#include "ir/read/glsl/built_ins/table.h"
#include "ir/read/glsl/glslang.h"

namespace glsl_link::ir::glsl {

// Adds the declarations of some extensions to glslang's text, before it is parsed.
void AddMissingText(const Flavor& flavor, glslang::TString& common,
                    glslang::TString (&stages)[EShLangCount]);

// Gives them their operators and extensions, after it.
void IdentifyMissing(const Flavor& flavor, glslang::TSymbolTable& table);

// For a function that glslang declares and gives no operator, such as texture2D in GLSL 3.30.
// EOpNull if the function is one that no specification has.
glslang::TOperator MissingOperator(std::string_view name);

}  // namespace glsl_link::ir::glsl
