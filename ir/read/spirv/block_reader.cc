#include "ir/read/spirv/block_reader.h"

namespace glsl_link::ir::spirv {
namespace {

constexpr uint32_t kGlslOpCount = 81;

}  // namespace

void BlockReader::BeginFunction(Function& function) {
  function_ = &function;
  has_carriers_ = false;
}

void BlockReader::EndFunction() {
  if (!has_carriers_) return;
  RewriteInstructions(module_, function_->region, [&](Value value, Builder& builder) {
    const Value carrier = carrier_of_[value];
    if (!carrier) return true;
    builder.Append(value);
    builder.Store(carrier, value);
    return false;
  });
}

void BlockReader::OpenRegion() {
  open_regions_.push_back(static_cast<uint32_t>(is_open_.size()));
  is_open_.push_back(true);
}

void BlockReader::CloseRegion() {
  is_open_[open_regions_.back()] = false;
  open_regions_.pop_back();
}

Value BlockReader::AddLocal(Type type) {
  return function_->locals.emplace_back(module_.AddVariable(StorageClass::Function, type, ""));
}

Value BlockReader::MakeVisible(Value value, Builder& builder) {
  if (is_open_[region_of_[value]]) return value;
  const Instruction& original = module_[value];
  if (module_.types.IsData(original.type)) {
    if (!carrier_of_[value]) carrier_of_[value] = AddLocal(original.type);
    has_carriers_ = true;
    return builder.Load(carrier_of_[value]);
  }
  // No variable can hold a pointer or a handle, so it is worked out again.
  if (original.op != Op::Load && !Is(original.op, kPure)) {
    Unsupported("a pointer or a handle that leaves its construct");
  }
  std::vector<Value> args;
  for (const Value arg : original.args) args.push_back(MakeVisible(arg, builder));
  const Value copy = builder.Emit(original.op, original.type, args, original.literals);
  module_[copy].flags = original.flags;
  return copy;
}

Value BlockReader::PhiVariable(Type type, uint32_t id) {
  if (!module_.types.IsData(type)) Unsupported("a choice between pointers or handles");
  ids_[id];  // Checks the bound.
  Value& variable = phi_variables_[{id}];
  if (!variable) {
    variable = AddLocal(type);
    module_[variable].flags = ids_.FlagsOf(id);
  }
  return variable;
}

void BlockReader::FeedPhis(Words block, uint32_t from, Builder& builder) {
  while (!block.empty()) {
    auto [op, operands] = TakeInstruction(block);
    if (op == Op::Line || op == Op::NoLine) continue;
    if (op != Op::Phi) return;
    const Type type = ids_.TypeOf(operands.Take());
    const Value variable = PhiVariable(type, operands.Take());
    while (!operands.empty()) {
      const uint32_t incoming = operands.Take();
      if (operands.Take() == from) builder.Store(variable, Use(incoming, builder));
    }
  }
}

void BlockReader::Define(uint32_t id, Value value) {
  ids_[id].value = value;
  module_[value].flags = ids_.FlagsOf(id);
  region_of_[value] = open_regions_.back();
}

void BlockReader::ReadLocal(Type type, uint32_t id, Words operands, Builder& builder) {
  if (!module_[type].is_pointer() || StorageClass{operands.Take()} != StorageClass::Function) {
    Malformed("a local variable has the wrong storage class");
  }
  const Value local = function_->locals.emplace_back(module_.Add(Op::Variable, type));
  module_[local].position = position;
  ids_.DescribeSymbol(id, local);
  module_.symbol(local).decorations.Remove(Decoration::NonWritable);
  if (!operands.empty()) builder.Store(local, ids_.ValueOf(operands.Take()));
}

Value BlockReader::ReadOperation(Op op, Type type, Words operands, Builder& builder) {
  FunctionId callee;
  if (op == Op::FunctionCall) {
    callee = ids_.FunctionOf(operands.Take());
  } else if (op == Op::ExtInst) {
    const std::string_view set = ids_[Words(operands).Take()].name;
    if (set.find("DebugInfo") != std::string_view::npos) return {};
    if (set == "GLSL.std.450") {
      const uint32_t number = operands.Take(2)[1];
      if (number == 0 || number > kGlslOpCount) Malformed("no such GLSL.std.450 instruction");
      op = static_cast<Op>(static_cast<uint32_t>(kFirstGlslOp) + number - 1);
    }
  }
  operands_.Take(op, operands, [&](uint32_t id) { return Use(id, builder); });
  if (callee) operands_.literals = {callee.index};
  const std::vector<Value>& args = operands_.args;
  if (op == Op::CopyMemory && args.size() >= 2) {
    builder.Store(args[0], builder.Load(args[1]));
    return {};
  }
  return builder.Emit(op, type, args, operands_.literals);
}

void BlockReader::Read(RawInstruction instruction, Builder& builder) {
  auto [op, operands] = instruction;
  const Type type = GrammarOf(op).has_type ? ids_.TypeOf(operands.Take()) : Type{};
  const uint32_t id = GrammarOf(op).has_result ? operands.Take() : 0;
  switch (op) {
    case Op::Line:
      if (const SourceFile* file = ids_[operands.Take()].file) {
        position = {file, operands.Take(), operands.Take()};
        builder.position = position;
      }
      return;
    case Op::Nop:
    case Op::NoLine:
      return;
    case Op::Variable:
      return ReadLocal(type, id, operands, builder);
    case Op::Undef:
      ids_[id].value = module_.Undef(type);
      return;
    case Op::Phi:
      return Define(id, builder.Load(PhiVariable(type, id)));
    case Op::CopyObject:
    case Op::CopyLogical:
      if (const Value original = ids_.ValueOf(Words(operands).Take());
          module_.TypeOf(original) == type) {
        if ((ids_.FlagsOf(id) & kNonUniform) == 0) {
          ids_[id].value = original;
          return;
        }
        op = Op::CopyObject;
      }
      break;
    default:
      if (Is(op, kConstant) || Is(op, kSpecConstant)) Malformed("a constant is in a function");
  }
  const Value value = ReadOperation(op, type, operands, builder);
  if (value && id != 0) Define(id, value);
}

}  // namespace glsl_link::ir::spirv
