// For "did you mean".
#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>

namespace glsl_link::ir {

// In insertions, deletions, replacements and swaps of neighbours. Case does not count.
size_t EditDistance(std::string_view left, std::string_view right);

// The distance from which another name is no longer taken for a slip for `name`.
inline size_t TooFarFrom(std::string_view name) { return std::min<size_t>(name.size() / 3, 3) + 1; }

}  // namespace glsl_link::ir
