// Builds a function in SSA form. It folds constants, finds each value only once, and turns a short
// `if` into selections.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "codegen/rdna/machine/machine.h"

namespace glsl_link::codegen::rdna {

using Operands = std::vector<Operand>;

class Builder {
 public:
  explicit Builder(Function& function);

  // What each new instruction gets.
  ir::Position position;
  bool exact = false;

  // Variables that live in registers. Constructs carry them along as further results. One that
  // nothing has written is no operand.
  Operands cells;

  Function& function() const { return function_; }
  // Leaves the function ready for the passes.
  void Finish();

  // An arithmetic instruction. `variant` is that of a comparison.
  Operand operator()(Opcode opcode, List<Operand> operands, uint8_t variant = 0);
  // Any instruction. It has a result of `size` dwords, or none.
  Operand Emit(Instruction shape, List<Operand> operands, uint32_t size = 0);
  Operand ReadInput(uint32_t name);
  // The same value, without neg and abs.
  Operand Plain(Operand operand);
  Operand Collect(List<Operand> dwords);

  Operand Not(Operand mask) { return (*this)(Opcode::s_not_b64, {mask}); }
  Operand And(Operand a, Operand b) { return (*this)(Opcode::s_and_b64, {a, b}); }
  Operand Or(Operand a, Operand b) { return (*this)(Opcode::s_or_b64, {a, b}); }
  Operand Compare(uint8_t condition, Operand a, Operand b) {
    return (*this)(Opcode::v_cmp_u32, {a, b}, condition);
  }
  // Between two dwords, or two masks.
  Operand Select(Operand condition, Operand if_true, Operand if_false);
  // From a mask to the number 0 or 1, and from a number to a mask.
  Operand AsBit(Operand mask) { return Select(mask, Immediate(1), Immediate(0)); }
  Operand IsNonZero(Operand a) { return Compare(kNotEqual, a, Immediate(0)); }
  Operand Add(Operand a, Operand b) { return (*this)(Opcode::v_add_nc_u32, {a, b}); }
  Operand Subtract(Operand a, Operand b) { return (*this)(Opcode::v_sub_nc_u32, {a, b}); }
  Operand Multiply(Operand a, Operand b) { return (*this)(Opcode::v_mul_lo_u32, {a, b}); }
  // For an index that is known to be below 2^24.
  Operand Scale(Operand index, uint32_t stride);
  Operand BitAnd(Operand a, Operand b) { return (*this)(Opcode::v_and_b32, {a, b}); }
  Operand BitOr(Operand a, Operand b) { return (*this)(Opcode::v_or_b32, {a, b}); }
  Operand BitXor(Operand a, Operand b) { return (*this)(Opcode::v_xor_b32, {a, b}); }
  Operand ShiftLeft(Operand a, Operand count) { return (*this)(Opcode::v_lshlrev_b32, {count, a}); }
  Operand ShiftRight(Operand a, Operand count) {
    return (*this)(Opcode::v_lshrrev_b32, {count, a});
  }
  Operand Field(Operand a, uint32_t first, uint32_t count) {
    return (*this)(Opcode::v_bfe_u32, {a, Immediate(first), Immediate(count)});
  }
  Operand LaneIndex();

  // A region's code returns the values that it yields, unless it ends in Leave.
  using Region = std::function<Operands()>;
  Operands If(Operand condition, const Region& then, const Region& otherwise);
  void If(Operand condition, const std::function<void()>& then);
  Operands Block(const std::function<Operands(uint32_t block)>& body);
  // `body` gives the parameters of the next round. The loop ends when it leaves for `exit`.
  Operands Loop(const Operands& initial,
                const std::function<Operands(uint32_t exit, const Operands& parameters)>& body);
  void Leave(uint32_t block, const Operands& values);
  // Inside, only masks and scalars from outside hold something in every lane.
  Operands WholeWave(const Region& body);
  void OnFirstLanes(Operand count, const std::function<void()>& body);
  // False after Leave, and after a construct whose end nothing reaches.
  bool reachable() const { return reachable_; }

 private:
  struct Known {
    Instruction* instruction = nullptr;
    uint32_t scope = 0;
  };
  struct Arrival {
    Instruction* edge = nullptr;
    Operands values;  // Then the cells.
    size_t value_count = 0;
  };
  struct OpenConstruct {
    uint32_t id = 0;
    size_t first_instruction = 0;
    size_t first_unit = 0;
    std::vector<Arrival> arrivals;
  };

  Known& FindKnown(const Instruction& shape, std::span<const Operand> operands);
  void GrowKnown();
  Instruction* Append(const Instruction& shape, List<Operand> operands);

  uint32_t Begin(Opcode kind, List<Operand> operands = {});
  Operands InScope(const Region& region);
  OpenConstruct Close();
  Operands End();
  bool IsCheap(const OpenConstruct& construct) const;
  Operands Flatten(Operand condition);
  Operand NewResult(Operand like);

  Function& function_;
  std::vector<Known> known_;  // A hash table with open addressing.
  size_t known_count_ = 0;
  std::vector<uint8_t> scope_is_open_{1};
  uint32_t scope_ = 0;
  uint32_t first_visible_scope_ = 0;
  std::vector<OpenConstruct> open_;
  bool reachable_ = true;
};

// What the instruction comes to, if that is a constant, an operand or something cheaper.
std::optional<Operand> Fold(Builder& build, const Instruction& shape,
                            std::span<const Operand> operands);

}  // namespace glsl_link::codegen::rdna
