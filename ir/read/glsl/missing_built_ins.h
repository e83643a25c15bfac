// For the generator: the built-ins of extensions that glslang lacks altogether.
#pragma once

#include "ir/read/glsl/built_in_table.h"
#include "ir/read/glsl/glslang.h"

namespace glsl_link::ir::glsl {

// Adds their declarations to glslang's text, before it is parsed.
void AddMissingText(const Flavor& flavor, glslang::TString& common,
                    glslang::TString (&stages)[EShLangCount]);

// Gives them their operators and extensions, after it.
void IdentifyMissing(const Flavor& flavor, glslang::TSymbolTable& table);

}  // namespace glsl_link::ir::glsl
