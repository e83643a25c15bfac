// The values of numeric literals.
#pragma once

#include <cstdint>
#include <string_view>

namespace glsl_link::ir::glsl {

struct Number {
  enum class Type : uint8_t {
    kInt,
    kUint,
    kInt16,
    kUint16,
    kInt64,
    kUint64,
    kFloat,
    kFloat16,
    kDouble,
  };

  Type type = Type::kInt;
  uint64_t integer = 0;
  double real = 0;
  bool has_suffix = false;
  const char* fault = nullptr;  // Why the spelling is no number: "is too large".

  bool is_integer() const { return type < Type::kFloat; }
};

Number ParseNumber(std::string_view spelling);

}  // namespace glsl_link::ir::glsl
