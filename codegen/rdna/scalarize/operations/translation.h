// One stage on its way from the IR to scalar machine instructions. Each file of this folder
// translates one family of operations; this is what they share.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "codegen/rdna/machine/abi.h"
#include "codegen/rdna/scalarize/builder/numbers.h"
#include "codegen/rdna/scalarize/operations/place.h"
#include "ir/module.h"

namespace glsl_link::codegen::rdna {

// Where memory is read or written.
struct Address {
  Space space = Space::kLds;
  Operand base;
  Operand offset;
  uint32_t constant = 0;
  Operand extra;           // As kExtra.
  uint8_t alignment = 16;  // Of `offset`.
  uint16_t flags = 0;
};

// A dword, at a constant distance from an Address.
struct PlacedDword {
  uint32_t offset = 0;
  Operand value;
};

// What differs between the stages: how values come in and go out.
class Ports {
 public:
  Ports() = default;
  Ports(const Ports&) = delete;
  Ports& operator=(const Ports&) = delete;
  virtual ~Ports() = default;

  // One dword of an input that lies in a slot.
  virtual Operand ReadInput(const Place& place);
  // No operand if the stage has no such built-in.
  virtual Operand ReadSystemValue(ir::BuiltIn built_in, uint32_t component) = 0;
  // Without these two, outputs are the builder's first cells, by dword.
  virtual Operand ReadSharedOutput(const Place& place);
  virtual bool WriteSharedOutput(const Place& place, std::span<const PlacedDword> dwords);
  // An operation that only this stage has.
  virtual std::optional<Numbers> Translate(const ir::Instruction& instruction);
};

// Where a local, private or shared variable lives.
struct Storage {
  enum class Kind : uint8_t { kNone, kCells, kScratch, kConstantData, kLds };

  Kind kind = Kind::kNone;
  uint32_t offset = 0;  // In bytes.
};

class Translation {
 public:
  Translation(Builder& builder, const ir::Module& source, Shader& target, PipelineState& pipeline);

  Builder& build;
  const ir::Module& module;
  Shader& shader;
  PipelineState& state;
  Ports* ports = nullptr;
  ir::ValueMap<Storage> storage;
  bool has_kill = false;
  bool writes_references = false;  // Through a buffer reference, which may alias any other.

  // Emits the entry point's code. Cells that the caller has added to the builder stay.
  void Run(Ports& stage_ports);

  const Numbers& operator[](ir::Value value);
  Operand Dword(ir::Value value) { return (*this)[value][0].low; }
  // An integer of any width, as 32 bits.
  Operand Index(ir::Value value);
  uint32_t Known(ir::Value value);

  // The scalar that `type` is made of, through vectors and matrices.
  const ir::TypeInfo& ScalarOf(ir::Type type) const;
  uint32_t BitsOf(ir::Type type) const;
  uint32_t BitsOf(ir::Value value) const { return BitsOf(module.TypeOf(value)); }
  uint32_t PartCount(ir::Type type);
  uint32_t ScalarCount(ir::Type type);
  Numbers Zero(ir::Type type);

  [[noreturn]] void Refuse(std::string feature) const;

  // Runs `code`, which gives `count` dwords, in the lanes that `excluded` (is_helper or is_killed)
  // does not name. The others get zeros.
  Operands Without(Opcode excluded, size_t count, const Builder::Region& code);
  // Runs `code` for each value that `index` has in some lane, with that value as a scalar. Each
  // lane gets the `count` dwords of its own round. Unless `has_effect`, all lanes run all rounds.
  Operands ForEachValue(Operand index, size_t count, bool has_effect,
                        const std::function<Operands(Operand)>& code);

 private:
  Operands TranslateRegion(const ir::Region& region, std::span<const ir::Value> receivers);
  Operands TranslateExit(const ir::Instruction& exit, std::span<const ir::Value> receivers);
  Operands TranslateIf(ir::Value value);
  Operands TranslateSwitch(ir::Value value);
  Operands TranslateLoop(ir::Value value);
  Numbers TranslateOperation(const ir::Instruction& instruction);
  Numbers TranslateConstant(const ir::Instruction& instruction);
  Operands Gather(std::span<const ir::Value> values);
  void Bind(std::span<const ir::Value> values, std::span<const Operand> dwords);

  struct Targets {
    uint32_t loop_exit = 0;
    uint32_t loop_body = 0;
    uint32_t switch_end = 0;
  };

  std::vector<Numbers> values_;
  ir::TypeMap<uint32_t> scalar_counts_;
  Targets targets_;
};

// Each gives nothing if the operation is not of its family.
std::optional<Numbers> TranslateComposite(Translation& stage, const ir::Instruction& instruction);
std::optional<Numbers> TranslateLanewise(Translation& stage, const ir::Instruction& instruction);
std::optional<Numbers> TranslateAlgebra(Translation& stage, const ir::Instruction& instruction);
std::optional<Numbers> TranslateMemory(Translation& stage, const ir::Instruction& instruction);
std::optional<Numbers> TranslateAtomic(Translation& stage, const ir::Instruction& instruction);
std::optional<Numbers> TranslateImage(Translation& stage, const ir::Instruction& instruction);
std::optional<Numbers> TranslateSubgroup(Translation& stage, const ir::Instruction& instruction);

// The lanewise functions of GLSL.std.450, on floats.
std::optional<Number> TranslateFunction(const Floats& floats, ir::Op op,
                                        std::span<const Number> args);

// The difference to the neighbouring fragment, along x (0) or y (1).
Operand Derivative(Builder& build, Operand value, uint32_t axis, bool fine);

// Built-ins that every stage has. No operand for others.
Operand ReadSubgroupValue(Builder& build, ir::BuiltIn built_in, uint32_t component);

}  // namespace glsl_link::codegen::rdna
