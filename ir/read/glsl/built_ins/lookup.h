// Finds names in the table of built-ins.
#pragma once

#include <algorithm>
#include <span>
#include <string_view>

#include "ir/read/glsl/built_ins/table.h"

namespace glsl_link::ir::glsl {

inline std::string_view NameOf(const BuiltInName& name) { return kBuiltInStrings + name.string; }

// Those of every flavor and stage.
inline std::span<const BuiltInSymbol> SymbolsOf(const BuiltInName& name) {
  return {kBuiltInSymbols + name.first_symbol, name.symbol_count};
}

inline std::span<const BuiltInSymbol> SymbolsNamed(std::string_view name) {
  const auto found = std::ranges::lower_bound(kBuiltInNames, name, {}, NameOf);
  if (found == kBuiltInNames.end() || NameOf(*found) != name) return {};
  return SymbolsOf(*found);
}

inline bool IsIn(const BuiltInSymbol& symbol, uint64_t flavors, Stage stage) {
  return (symbol.flavors & flavors) != 0 && (symbol.stages >> static_cast<int>(stage) & 1) != 0;
}

}  // namespace glsl_link::ir::glsl
