#include "ir/module.h"

#include <algorithm>
#include <bit>
#include <memory_resource>
#include <utility>

#include "ir/walk.h"

namespace glsl_link::ir {

struct Module::OperandPool {
  template <typename T>
  std::span<T> Copy(std::span<const T> elements) {
    if (elements.empty()) return {};
    T* copy = static_cast<T*>(memory.allocate(elements.size_bytes(), alignof(T)));
    std::ranges::uninitialized_copy(elements, std::span(copy, elements.size()));
    return {copy, elements.size()};
  }

  std::pmr::monotonic_buffer_resource memory{2048};
};

Module::Module() : operands_(std::make_unique<OperandPool>()) {}
Module::Module(Module&&) noexcept = default;
Module& Module::operator=(Module&&) noexcept = default;
Module::~Module() = default;

Module::Module(const Module& other)
    : stage(other.stage),
      types(other.types),
      globals(other.globals),
      functions(other.functions),
      entry(other.entry),
      initializer(other.initializer),
      modes(other.modes),
      capabilities(other.capabilities),
      extensions(other.extensions),
      spirv_version(other.spirv_version),
      instructions_(other.instructions_),
      functions_(other.functions_),
      constructs_(other.constructs_),
      symbols_(other.symbols_),
      interned_(other.interned_),
      operands_(std::make_unique<OperandPool>()) {
  for (uint32_t index = 1; index < value_count(); ++index) {
    Instruction& instruction = instructions_[{index}];
    instruction.args = operands_->Copy<Value>(instruction.args);
    instruction.literals = operands_->Copy<uint32_t>(instruction.literals);
  }
}

Module Module::Clone() const { return {*this}; }

Symbol& Module::symbol(Value value) {
  uint32_t& detail = (*this)[value].detail;
  if (detail == 0) detail = symbols_.Add({}).index;
  return symbols_[{detail}];
}

Value Module::Add(Op op, Type type, List<Value> args, List<uint32_t> literals) {
  return instructions_.Add({.op = op,
                            .type = type,
                            .args = operands_->Copy(args),
                            .literals = operands_->Copy(literals),
                            .detail = Is(op, kConstruct) ? constructs_.Add({}).index : 0});
}

void Module::SetArgs(Value value, List<Value> args) { (*this)[value].args = operands_->Copy(args); }

void Module::SetLiterals(Value value, List<uint32_t> literals) {
  (*this)[value].literals = operands_->Copy(literals);
}

Value Module::AddVariable(StorageClass storage, Type pointee, std::string name) {
  const Value variable = Add(Op::Variable, types.Pointer(storage, pointee));
  symbol(variable).name = std::move(name);
  return variable;
}

FunctionId Module::AddFunction(Function function) {
  return functions.emplace_back(functions_.Add(std::move(function)));
}

Value Module::Intern(Op op, Type type, List<Value> args, List<uint32_t> literals) {
  uint32_t hash = MixHash(static_cast<uint32_t>(op), type.index << 10);
  for (const Value arg : args) hash = MixHash(hash, arg.index);
  for (const uint32_t literal : literals) hash = MixHash(hash, literal);
  Value value = interned_.Find(hash, [&](Value other) {
    const Instruction& found = (*this)[other];
    return found.op == op && found.type == type && std::ranges::equal(found.args, args) &&
           std::ranges::equal(found.literals, literals);
  });
  if (value) return value;
  value = Add(op, type, args, literals);
  interned_.Insert(hash, value);
  return value;
}

Value Module::Scalar(Type type, uint64_t bits) {
  const TypeInfo& info = types[type];
  if (info.is_bool()) return Intern(bits != 0 ? Op::ConstantTrue : Op::ConstantFalse, type);
  auto low = static_cast<uint32_t>(bits);
  if (info.bits == 64) {
    return Intern(Op::Constant, type, {}, {low, static_cast<uint32_t>(bits >> 32)});
  }
  // SPIR-V extends a narrow literal by its sign.
  const int spare = 32 - info.bits;
  low = info.is_signed ? static_cast<uint32_t>(static_cast<int32_t>(low << spare) >> spare)
                       : low << spare >> spare;
  return Intern(Op::Constant, type, {}, {low});
}

Value Module::Float(float value) { return Scalar(types.Float(), std::bit_cast<uint32_t>(value)); }

Value Module::Splat(Type type, Value lane) {
  if (!types[type].is_vector()) return lane;
  return Intern(Op::ConstantComposite, type, std::vector<Value>(types[type].count, lane));
}

Value Module::Zero(Type type) {
  const TypeInfo& info = types[type];
  if (info.is_scalar()) return Scalar(type, 0);
  if (!info.is_vector() && !info.is_matrix()) return Intern(Op::ConstantNull, type);
  return Intern(Op::ConstantComposite, type, std::vector<Value>(info.count, Zero(info.element)));
}

std::optional<uint64_t> Module::BitsOf(Value value) const {
  const Instruction& constant = (*this)[value];
  if (constant.op == Op::ConstantTrue) return 1;
  if (constant.op == Op::ConstantFalse) return 0;
  if (constant.op != Op::Constant) return std::nullopt;
  const uint8_t width = types[constant.type].bits;
  if (width == 64) return constant.literals[0] | uint64_t{constant.literals[1]} << 32;
  return constant.literals[0] & ((uint64_t{1} << width) - 1);
}

void Module::Replace(Value value, Value replacement) {
  replacement = Resolve(replacement);
  if (value == replacement) return;
  (*this)[value].op = Op::Alias;
  (*this)[value].detail = replacement.index;
}

void Module::ResolveAliases() {
  ForEachInstruction(*this, [&](Value value) {
    for (Value& arg : (*this)[value].args) arg = Resolve(arg);
  });
}

const Mode* Module::FindMode(ExecutionMode kind) const {
  const auto found = std::ranges::find(modes, kind, &Mode::kind);
  return found == modes.end() ? nullptr : &*found;
}

bool Module::Has(Capability capability) const {
  return std::ranges::find(capabilities, capability) != capabilities.end();
}

void Module::Require(Capability capability) {
  if (!Has(capability)) capabilities.push_back(capability);
}

void Module::RequireExtension(std::string_view extension) {
  if (std::ranges::find(extensions, extension) == extensions.end()) {
    extensions.emplace_back(extension);
  }
}

}  // namespace glsl_link::ir
