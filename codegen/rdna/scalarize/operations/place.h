// What a pointer points at: a variable, and how far into it.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "codegen/rdna/scalarize/builder/numbers.h"
#include "ir/module.h"

namespace glsl_link::codegen::rdna {

class Translation;

inline constexpr uint32_t kSlotBytes = 16;

struct Place {
  enum class Layout : uint8_t {
    kExplicit,  // As its decorations say.
    kPacked,    // A dword for each scalar, or an aligned pair, as atomic operations need.
    kSlots,     // An input or an output.
  };
  // An index that is known only at run time.
  struct Term {
    Operand index;
    uint32_t stride = 0;
    uint32_t count = 0;  // 0 if unknown.
  };
  // What the decorations on the way here have said.
  struct Qualifiers {
    bool flat = false;
    bool linear = false;
    bool centroid = false;
    bool sample = false;
    bool patch = false;
    bool read_only = false;
    bool coherent = false;
    bool row_major = false;
  };

  ir::Value variable;  // None behind a buffer reference,
  Number reference;    // which is this.
  ir::StorageClass storage = ir::StorageClass::Function;
  ir::Type type;
  Layout layout = Layout::kPacked;
  uint32_t offset = 0;  // In bytes.
  std::vector<Term> terms;
  Qualifiers is;

  // Of an array of descriptors or of vertices, whose index is no part of the offset.
  Operand element = Immediate(0);
  bool takes_element = false;
  bool non_uniform = false;

  std::optional<ir::BuiltIn> system_value;  // A built-in input that lies in no slot.
  uint32_t matrix_stride = 0;
  uint32_t lane_stride = 0;   // Of a row-major matrix's column, or of a built-in array.
  uint32_t block_offset = 0;  // What a member's own Location replaces in `offset`.
};

Place PlaceOfVariable(Translation& stage, ir::Value variable);
Place PlaceOf(Translation& stage, ir::Value pointer);
// Moves to one part of an array, a struct, a matrix or a vector.
void Descend(Translation& stage, Place& place, Operand index);

void ForEachScalar(Translation& stage, const Place& place,
                   const std::function<void(const Place&)>& visit);

// Calls `visit(condition, offset)` for each offset that the place's run-time indices can lead to.
void ForEachCandidate(Builder& build, const Place& place,
                      const std::function<void(Operand, uint32_t)>& visit);

// Reads the dword at an offset that only run time knows, by reading each candidate.
Operand SelectCandidate(Builder& build, const Place& place,
                        const std::function<Operand(uint32_t)>& read);

// Of a type in the packed layout.
uint32_t PackedBytes(Translation& stage, ir::Type type);

}  // namespace glsl_link::codegen::rdna
