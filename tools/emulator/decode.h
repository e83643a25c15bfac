// Machine code as LLVM's disassembler reads it. Nothing here shares a table with the back end.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace glsl_link::emulator {

inline constexpr uint32_t kVcc = 106;
inline constexpr uint32_t kM0 = 124;
inline constexpr uint32_t kNull = 125;
inline constexpr uint32_t kExec = 126;
inline constexpr uint32_t kScc = 253;
inline constexpr uint32_t kVgpr0 = 256;

struct Operand {
  enum class Kind : uint8_t { kRegister, kInteger, kFloat, kWord };

  Kind kind = Kind::kWord;
  uint32_t first = 0;  // Of a register, numbered as the constants above are.
  uint32_t count = 1;
  int64_t integer = 0;
  double real = 0;
  bool negate = false;
  bool absolute = false;
  std::string text;

  bool is_register() const { return kind == Kind::kRegister; }
  bool is_vgpr() const { return is_register() && first >= kVgpr0; }
};

struct Instruction {
  std::string text;
  std::string name;  // Without the suffix that names its encoding.
  uint32_t offset = 0;
  uint32_t next = 0;
  std::vector<Operand> operands;  // A list in brackets counts as its elements.
  std::map<std::string, std::string, std::less<>> modifiers;  // "offset:4", "glc", "vmcnt(0)".

  bool Has(std::string_view modifier) const { return modifiers.contains(modifier); }
  std::optional<int64_t> Number(std::string_view modifier) const;
};

// Throws Fault for bytes that are no gfx1030 instruction.
std::vector<Instruction> Decode(std::span<const uint32_t> words);

}  // namespace glsl_link::emulator
