// glslang's types, qualifiers and constants, in the terms of ir/declarations.h.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "ir/declarations.h"
#include "ir/read/glsl/glslang.h"
#include "ir/read/glsl/preprocess/tokenized_source.h"

namespace glsl_link::ir::glsl {

std::string TypeName(const glslang::TType& type);      // Without dimensions: "vec3", "Light".
std::string FullTypeName(const glslang::TType& type);  // "vec3[2]"

DeclaredType DescribeType(const glslang::TType& type, const TokenizedSource& source);
Qualifiers DescribeQualifiers(const glslang::TQualifier& qualifier);
Packing DescribePacking(glslang::TLayoutPacking packing);
// Nothing for a local or a parameter.
std::optional<Storage> DescribeStorage(const glslang::TQualifier& qualifier);
// The bits of each scalar.
std::vector<uint64_t> DescribeValue(const glslang::TType& type,
                                    const glslang::TConstUnionArray& value);

}  // namespace glsl_link::ir::glsl
