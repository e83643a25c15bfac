// The integer arithmetic and the comparisons that both units have.
#pragma once

#include <cstdint>
#include <string_view>

namespace glsl_link::emulator {

using IntegerOperation = uint64_t (*)(uint64_t a, uint64_t b, uint64_t c);

// By the instruction's name. Null if it is no plain integer operation.
IntegerOperation FindIntegerOperation(std::string_view name);

// For a name such as "v_cmp_nlt_f32" or "s_cmp_eq_u32".
bool Compare(std::string_view name, long double a, long double b);
// The number that bits of the type at the end of `name` stand for.
long double ValueOf(std::string_view name, uint64_t bits);

}  // namespace glsl_link::emulator
