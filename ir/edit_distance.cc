#include "ir/edit_distance.h"

#include <cctype>
#include <numeric>
#include <vector>

namespace glsl_link::ir {

size_t EditDistance(std::string_view left, std::string_view right) {
  std::vector<size_t> row(right.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const unsigned char letter : left) {
    size_t diagonal = row[0]++;
    for (size_t column = 1; column < row.size(); ++column) {
      const bool same =
          std::tolower(letter) == std::tolower(static_cast<unsigned char>(right[column - 1]));
      const size_t best =
          std::min({diagonal + (same ? 0 : 1), row[column] + 1, row[column - 1] + 1});
      diagonal = row[column];
      row[column] = best;
    }
  }
  return row.back();
}

}  // namespace glsl_link::ir
