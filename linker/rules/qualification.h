// Compares the qualifiers of two declarations of one global.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "linker/scope/scope.h"

namespace glsl_link::linker {

// "at binding 2", "without a binding".
std::string DescribeNumberField(std::string_view name, std::optional<uint32_t> value);

// Needs: the two have one type. Compares what both must have or both lack: all but the numbers of
// the whole global, which a declaration may leave out.
std::optional<Difference> CompareQualification(const Origin& here, const Origin& there,
                                               const ProgramScope& program);

}  // namespace glsl_link::linker
