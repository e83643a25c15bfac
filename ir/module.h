// The IR: SSA values in a tree of regions.
//
// A value is the instruction that makes it. Constants, variables and parameters stand outside
// all regions; every other instruction stands in one, and is visible to what follows it in that
// region and in the regions nested there. The last instruction of a region, and no other, is an
// exit. Three constructs own regions, and values leave them only as the arguments of exits:
//
//   If condition      regions: then, else.
//   Switch selector   a region for each group of labels; the last one is the default. No case
//                     falls through.
//   Loop initial...   regions: body, continuing. The body's parameters start as `initial`.
//
//   Yield values...        leaves its own region: for the results of an If or a Switch, from a
//                          loop's body for the parameters of its continuing region, and from there
//                          for the parameters of the body.
//   Continue values...     does what a Yield of the innermost loop's body does.
//   BreakLoop values...    goes to the results of the innermost Loop.
//   BreakSwitch values...  goes to the results of the innermost Switch; no Loop lies between.
//
// A continuing region always reaches its Yield. Parameters are Op::Parameter, and results are
// Op::Result. Every other operation means what it means in SPIR-V, with its <id> operands in `args`
// and its literal ones in `literals`, each in SPIR-V's order. The exceptions:
//
//   FunctionCall   `literals` is the callee's handle.
//   Variable       has no literal: its type gives the storage class. A global's one argument, if
//                  it has one, is its initial value.
//   ExtInst        is of a set other than GLSL.std.450; `args[0]` is the ExtInstImport.
#pragma once

#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "ir/decorations.h"
#include "ir/handle.h"
#include "ir/intern_table.h"
#include "ir/op.h"
#include "ir/source.h"
#include "ir/types.h"

namespace glsl_link::ir {

struct Global;

// A read-only span that a braced list converts to, for parameters only.
template <typename T>
struct List : std::span<const T> {
  using std::span<const T>::span;
  List(std::span<const T> elements) : std::span<const T>(elements) {}
  List(std::initializer_list<T> elements) : std::span<const T>(elements.begin(), elements.size()) {}
};

enum Flag : uint16_t {
  kPrecise = 1 << 0,     // NoContraction.
  kRelaxed = 1 << 1,     // RelaxedPrecision.
  kNonUniform = 1 << 2,  // NonUniform.
  kInvariant = 1 << 3,   // Feeds an invariant output, so its rounding must not depend on context.
};

struct Instruction {
  Op op = Op::Nop;
  uint16_t flags = 0;
  Type type;  // Null if it has no result.
  std::span<Value> args;
  std::span<uint32_t> literals;
  Position position;
  uint32_t detail = 0;  // The Module's index of its Construct or its Symbol.
};

struct Region {
  std::vector<Value> parameters;
  std::vector<Value> body;
  std::vector<uint64_t> labels;  // Of a case; the default has none.

  Value exit() const { return body.back(); }
};

struct Construct {
  std::vector<Region> regions;
  std::vector<Value> results;
  uint32_t control = 0;                      // SPIR-V's selection or loop control mask,
  std::vector<uint32_t> control_parameters;  // and the literals that it asks for.
};

// What a variable, a specialisation constant or a function's parameter has besides its type.
struct Symbol {
  std::string name;  // "Block.member" for a member of a flattened block.
  Decorations decorations;
  // The source's declaration of a global, or of the one that it was split from.
  const Global* declaration = nullptr;
  // An input or output that stays as it was declared, used or not.
  bool pinned = false;
};

struct Function {
  std::string name;  // As glslang mangles it: "shade(vf3;vf3;".
  Type return_type;
  uint16_t flags = 0;  // Of the return value.
  Position position;
  std::vector<Value> locals;
  Region region;  // Its parameters are the function's. An import has no body.

  bool is_import() const { return region.body.empty(); }
};

struct Mode {
  ExecutionMode kind;
  std::vector<uint32_t> literals;
  std::vector<Value> args;
};

// References and spans into a module stay good while it grows.
class Module {
 public:
  Module();
  Module(Module&&) noexcept;
  Module& operator=(Module&&) noexcept;
  ~Module();
  Module Clone() const;  // With the same handles.

  Stage stage = Stage::kVertex;
  Types types;
  // Every variable outside functions, and every specialisation constant that has an id or is a
  // built-in. Resources and vertex attributes stay here even when no code uses them.
  std::vector<Value> globals;
  std::vector<FunctionId> functions;
  FunctionId entry;        // `main`. A unit need not have one.
  FunctionId initializer;  // Of a unit: sets its globals, before `main` runs.
  std::vector<Mode> modes;
  std::vector<Capability> capabilities;
  std::vector<std::string> extensions;  // SPIR-V's.
  uint32_t spirv_version = 0x10000;     // Whose rules the instructions follow.

  Instruction& operator[](Value value) { return instructions_[value]; }
  const Instruction& operator[](Value value) const { return instructions_[value]; }
  Function& operator[](FunctionId id) { return functions_[id]; }
  const Function& operator[](FunctionId id) const { return functions_[id]; }
  const TypeInfo& operator[](Type type) const { return types[type]; }
  uint32_t value_count() const { return instructions_.size(); }

  Construct& construct(Value value) { return constructs_[{(*this)[value].detail}]; }
  const Construct& construct(Value value) const { return constructs_[{(*this)[value].detail}]; }
  Symbol& symbol(Value value);  // Gives `value` one if it has none; never ask it of a construct.
  const Symbol& symbol(Value value) const { return symbols_[{(*this)[value].detail}]; }

  Type TypeOf(Value value) const { return (*this)[value].type; }
  Type PointeeOf(Value pointer) const { return types[TypeOf(pointer)].element; }
  StorageClass StorageOf(Value pointer) const { return types[TypeOf(pointer)].storage; }
  // What `pointer` points at, under all its dimensions: the block of an array of blocks.
  Type InnermostOf(Value pointer) const { return types.WithoutArrays(PointeeOf(pointer)); }
  FunctionId CalleeOf(Value call) const { return {(*this)[call].literals[0]}; }

  // Makes an instruction that stands in no region yet. A construct gets no regions.
  Value Add(Op op, Type type, List<Value> args = {}, List<uint32_t> literals = {});
  void SetArgs(Value value, List<Value> args);
  void SetLiterals(Value value, List<uint32_t> literals);
  // The caller lists the variable in `globals` or in a function's `locals`.
  Value AddVariable(StorageClass storage, Type pointee, std::string name);
  FunctionId AddFunction(Function function);  // Lists it in `functions`.

  // Constants, Undef, String, ExtInstImport and the specialisation constants that are computed from
  // others are interned. A scalar, vector or matrix is never a ConstantNull.
  Value Intern(Op op, Type type, List<Value> args = {}, List<uint32_t> literals = {});
  Value Scalar(Type type, uint64_t bits);
  Value Bool(bool value) { return Scalar(types.Bool(), value ? 1 : 0); }
  Value Int(int32_t value) { return Scalar(types.Int(), static_cast<uint32_t>(value)); }
  Value Uint(uint32_t value) { return Scalar(types.Uint(), value); }
  Value Float(float value);
  Value Splat(Type type, Value lane);  // A constant scalar or vector.
  Value Zero(Type type);
  Value Undef(Type type) { return Intern(Op::Undef, type); }
  // The bits of a constant scalar, with zeros above its width.
  std::optional<uint64_t> BitsOf(Value value) const;

  // There are no use lists: a replaced value becomes an Alias of its replacement. A pass takes the
  // aliases out of its regions and ends with ResolveAliases, so that no other pass sees one.
  void Replace(Value value, Value replacement);
  Value Resolve(Value value) const {
    while ((*this)[value].op == Op::Alias) value = {(*this)[value].detail};
    return value;
  }
  void ResolveAliases();

  const Mode* FindMode(ExecutionMode kind) const;
  bool Has(Capability capability) const;
  void Require(Capability capability);
  void RequireExtension(std::string_view extension);

 private:
  struct OperandPool;
  Module(const Module& other);

  Arena<Value, Instruction, 128> instructions_;
  Arena<FunctionId, Function, 8> functions_;
  Arena<Handle<Construct>, Construct, 16> constructs_;
  Arena<Handle<Symbol>, Symbol> symbols_;
  InternTable<Value> interned_;
  std::unique_ptr<OperandPool> operands_;
};

inline bool IsVariableIn(const Module& module, Value value, StorageClass storage) {
  return module[value].op == Op::Variable && module.StorageOf(value) == storage;
}

}  // namespace glsl_link::ir
