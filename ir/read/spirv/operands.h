// Sorts an instruction's operands into values and literals, by the grammar.
#pragma once

#include <vector>

#include "ir/module.h"
#include "ir/read/spirv/words.h"

namespace glsl_link::ir::spirv {

struct Operands {
  std::vector<Value> args;
  std::vector<uint32_t> literals;

  // `value_of(id)` gives each value.
  template <typename ValueOf>
  void Take(Op op, Words words, const ValueOf& value_of) {
    constexpr uint32_t kAligned = 0x2;
    constexpr uint32_t kWithScope[] = {0x8, 0x10};  // MakePointerAvailable, MakePointerVisible.
    args.clear();
    literals.clear();
    const char* shape = GrammarOf(op).operands;
    while (!words.empty()) {
      if (*shape == '\0') Malformed("Op" + std::string(Name(op)) + " has too many operands");
      const uint32_t word = words.Take();
      if (*shape == 'v' || *shape == 'V') {
        args.push_back(value_of(word));
      } else {
        literals.push_back(word);
      }
      if (*shape == 'm') {
        if ((word & kAligned) != 0) literals.push_back(words.Take());
        for (const uint32_t bit : kWithScope) {
          if ((word & bit) != 0) args.push_back(value_of(words.Take()));
        }
      }
      if (*shape != 'V' && *shape != 'L') ++shape;
    }
  }
};

}  // namespace glsl_link::ir::spirv
