#include "ir/read/glsl/preprocess/numbers.h"

#include <algorithm>
#include <charconv>
#include <limits>

namespace glsl_link::ir::glsl {
namespace {

struct NumberSuffix {
  std::string_view letters;
  Number::Type type;
  uint64_t largest = 0;  // 0 for a floating-point type.
};

constexpr NumberSuffix kNumberSuffixes[] = {
    {"", Number::Type::kInt, UINT32_MAX},
    {"", Number::Type::kFloat},
    {"f", Number::Type::kFloat},
    {"u", Number::Type::kUint, UINT32_MAX},
    {"s", Number::Type::kInt16, UINT32_MAX},
    {"us", Number::Type::kUint16, UINT32_MAX},
    {"l", Number::Type::kInt64, UINT64_MAX},
    {"ul", Number::Type::kUint64, UINT64_MAX},
    {"hf", Number::Type::kFloat16},
    {"lf", Number::Type::kDouble},
};

bool IsSameLetter(char letter, char lower_case) { return (letter | 0x20) == lower_case; }

// For a literal that no double can hold.
double OverflowOrUnderflow(std::string_view digits) {
  const size_t exponent = digits.find_first_of("eE");
  const bool small = exponent != std::string_view::npos
                         ? digits[exponent + 1] == '-'
                         : digits[digits.find_first_not_of('0')] == '.';
  return small ? 0 : std::numeric_limits<double>::infinity();
}

}  // namespace

Number ParseNumber(std::string_view spelling) {
  const char* begin = spelling.data();
  const char* end = begin + spelling.size();
  const bool hexadecimal = spelling.size() > 2 && spelling[0] == '0' && IsSameLetter(begin[1], 'x');
  const bool real = !hexadecimal && spelling.find_first_of(".eE") != std::string_view::npos;

  Number number;
  const auto [digits_end, status] =
      real          ? std::from_chars(begin, end, number.real)
      : hexadecimal ? std::from_chars(begin + 2, end, number.integer, 16)
                    : std::from_chars(begin, end, number.integer, spelling[0] == '0' ? 8 : 10);
  const bool out_of_range = status == std::errc::result_out_of_range;
  if (real && out_of_range) number.real = OverflowOrUnderflow({begin, digits_end});

  const std::string_view letters(digits_end, end);
  const auto* suffix = std::ranges::find_if(kNumberSuffixes, [&](const NumberSuffix& candidate) {
    return (candidate.largest == 0) == real &&
           std::ranges::equal(letters, candidate.letters, IsSameLetter);
  });
  if (suffix == std::end(kNumberSuffixes) || status == std::errc::invalid_argument) {
    number.fault = letters == "f"                           ? "needs a decimal point or an exponent"
                   : letters[0] == '8' || letters[0] == '9' ? "has a digit that is not octal"
                                                            : "has an invalid suffix";
    return number;
  }
  number.type = suffix->type;
  number.has_suffix = !letters.empty();
  if (!real && (out_of_range || number.integer > suffix->largest)) number.fault = "is too large";
  return number;
}

}  // namespace glsl_link::ir::glsl
