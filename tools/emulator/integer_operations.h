// The integer arithmetic and the comparisons that both units have.
#pragma once

#include <cstdint>
#include <string_view>

namespace glsl_link::emulator {

using IntegerOperation = uint64_t (*)(uint64_t a, uint64_t b, uint64_t c);

// By the instruction's name. Null if it is no plain integer operation.
IntegerOperation FindIntegerOperation(std::string_view name);

// What an instruction's operand or result is.
struct NumberType {
  // From the end of a name, such as "f32" or "v_cmp_lt_i16".
  explicit NumberType(std::string_view name)
      : kind(name[name.size() - 3]),
        width(name.ends_with("64")   ? 64
              : name.ends_with("16") ? 16
                                     : 32) {}

  long double ValueOf(uint64_t bits) const;

  char kind;  // 'f', 'i' or 'u'.
  uint32_t width;
};

// The test of a name such as "v_cmp_nlt_f32" or "s_cmp_eq_u32".
class Comparison {
 public:
  explicit Comparison(std::string_view name);
  bool Holds(long double a, long double b) const {
    return outcomes_[a < b ? 0 : a == b ? 1 : a > b ? 2 : 3] == '1';
  }

 private:
  std::string_view outcomes_;  // Less, equal, greater, unordered.
};

}  // namespace glsl_link::emulator
