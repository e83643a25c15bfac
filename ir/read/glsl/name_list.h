// Lists of names for constant tables: "min,max,texture*Lod". A '*' stands for any text.
#pragma once

#include <algorithm>
#include <string_view>

namespace glsl_link::ir::glsl {

// Removes the first element from `list`.
inline std::string_view TakeElement(std::string_view& list) {
  const std::string_view element = list.substr(0, list.find(','));
  list.remove_prefix(std::min(element.size() + 1, list.size()));
  return element;
}

inline bool ListHas(std::string_view list, std::string_view name) {
  while (!list.empty()) {
    const std::string_view pattern = TakeElement(list);
    const size_t star = pattern.find('*');
    if (star == std::string_view::npos
            ? pattern == name
            : name.size() >= pattern.size() - 1 && name.starts_with(pattern.substr(0, star)) &&
                  name.ends_with(pattern.substr(star + 1))) {
      return true;
    }
  }
  return false;
}

}  // namespace glsl_link::ir::glsl
