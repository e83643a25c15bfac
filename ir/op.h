// The operations of the IR: SPIR-V's, GLSL.std.450's and the region tree's own.
//
// ir/grammar.h is generated from SPIR-V's JSON grammar. It holds `Op` and the enumerations
// BuiltIn, Capability, Decoration, Dim, ExecutionMode, ExecutionModel, ImageFormat and
// StorageClass, under SPIR-V's names. The grammar says nothing of effects: those are `Trait`s.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "ir/grammar.h"

namespace glsl_link::ir {

struct OpGrammar {
  const char* name;
  // The order of SPIR-V's operands: 'v' a value, 'l' a literal, 'V' and 'L' all that remain,
  // 'm' a memory-access mask with what it asks for. Operands at the end may be absent.
  const char* operands;
  uint16_t opcode;       // SPIR-V's; that of OpExtInst for GLSL.std.450; 0 for our own.
  uint16_t glsl_number;  // In GLSL.std.450, or 0.
  bool has_type;
  bool has_result;
};

extern const OpGrammar kOpGrammar[kOpCount];

inline const OpGrammar& GrammarOf(Op op) { return kOpGrammar[static_cast<size_t>(op)]; }
inline std::string_view Name(Op op) { return GrammarOf(op).name; }

// Op::Nop if the grammar has no such opcode.
Op OpFromSpirv(uint32_t opcode);

// An operation without traits is kept, is never merged or moved, and reads all its lanes.
enum Trait : uint16_t {
  kRemovable = 1 << 0,    // Its result is its only effect.
  kRepeatable = 1 << 1,   // Equal operands give an equal result, wherever it runs.
  kLanewise = 1 << 2,     // Lane i of the result needs only lane i of each vector operand.
  kCommutative = 1 << 3,  // In its first two operands.
  kDerivative = 1 << 4,   // Reads the neighbouring fragments.
  kExit = 1 << 5,         // Ends its region.
  kConstruct = 1 << 6,    // Owns regions.
  kConstant = 1 << 7,     // Known now, and interned.
  kSpecConstant = 1 << 8,
  kPure = kRemovable | kRepeatable,
};

struct OpTraits {
  uint16_t of[kOpCount];
};
extern const OpTraits kOpTraits;

// Whether `op` has all of `traits`.
inline bool Is(Op op, uint16_t traits) {
  return (kOpTraits.of[static_cast<size_t>(op)] & traits) == traits;
}

template <typename Enum>
concept SpirvEnum = requires(Enum value) {
  EnumerantsOf(value);
};

// Empty if the grammar has no such value.
template <SpirvEnum Enum>
std::string_view Name(Enum value) {
  for (const Enumerant& enumerant : EnumerantsOf(value)) {
    if (enumerant.value == static_cast<uint32_t>(value)) return enumerant.name;
  }
  return {};
}

template <SpirvEnum Enum>
std::optional<Enum> FromName(std::string_view name) {
  for (const Enumerant& enumerant : EnumerantsOf(Enum{})) {
    if (enumerant.name == name) return static_cast<Enum>(enumerant.value);
  }
  return std::nullopt;
}

}  // namespace glsl_link::ir
