#include "ir/edit_distance.h"

#include <cctype>
#include <numeric>
#include <vector>

namespace glsl_link::ir {

size_t EditDistance(std::string_view left, std::string_view right) {
  const auto same = [&](size_t row, size_t column) {
    return std::tolower(static_cast<unsigned char>(left[row - 1])) ==
           std::tolower(static_cast<unsigned char>(right[column - 1]));
  };
  // The last three rows of the table of distances between prefixes.
  std::vector<size_t> current(right.size() + 1);
  std::iota(current.begin(), current.end(), 0);
  std::vector<size_t> previous = current;
  std::vector<size_t> earlier = current;
  for (size_t row = 1; row <= left.size(); ++row) {
    earlier.swap(previous);
    previous.swap(current);
    current[0] = row;
    for (size_t column = 1; column <= right.size(); ++column) {
      current[column] = std::min({previous[column - 1] + (same(row, column) ? 0 : 1),
                                  previous[column] + 1, current[column - 1] + 1});
      if (row > 1 && column > 1 && same(row, column - 1) && same(row - 1, column)) {
        current[column] = std::min(current[column], earlier[column - 2] + 1);
      }
    }
  }
  return current.back();
}

}  // namespace glsl_link::ir
