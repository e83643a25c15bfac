// Takes instructions and operands from SPIR-V's words, and never reads past them.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "ir/literal_string.h"
#include "ir/op.h"

namespace glsl_link::ir::spirv {

inline constexpr uint32_t kMagicNumber = 0x07230203;
inline constexpr size_t kHeaderWords = 5;

// Thrown inside the reader, and reported at its edge.
struct ReadError {
  std::string_view rule;
  std::string text;
};

[[noreturn]] void Malformed(std::string_view what);
[[noreturn]] void Unsupported(std::string_view what);
[[noreturn]] void UnknownOpcode(uint32_t opcode);

class Words {
 public:
  Words() = default;
  explicit Words(std::span<const uint32_t> words) : rest_(words) {}

  bool empty() const { return rest_.empty(); }
  std::span<const uint32_t> rest() const { return rest_; }

  std::span<const uint32_t> Take(size_t count) {
    if (count > rest_.size()) Malformed("an instruction is cut short");
    const std::span<const uint32_t> taken = rest_.first(count);
    rest_ = rest_.subspan(count);
    return taken;
  }
  uint32_t Take() { return Take(1)[0]; }

  std::string_view TakeString() {
    const std::string_view text = LiteralString(rest_);
    Take(text.size() / 4 + 1);
    return text;
  }

 private:
  std::span<const uint32_t> rest_;
};

struct RawInstruction {
  Op op = Op::Nop;
  Words operands;
};

inline RawInstruction TakeInstruction(Words& words) {
  const uint32_t first = words.Take();
  if (first >> 16 == 0) Malformed("an instruction has no length");
  const uint32_t opcode = first & 0xffff;
  const Op op = OpFromSpirv(opcode);
  if (op == Op::Nop && opcode != 0) UnknownOpcode(opcode);
  return {op, Words(words.Take((first >> 16) - 1))};
}

}  // namespace glsl_link::ir::spirv
