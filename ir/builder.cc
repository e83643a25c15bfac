#include "ir/builder.h"

namespace glsl_link::ir {

void Builder::Imitate(Value original) {
  position = module_[original].position;
  flags = module_[original].flags;
}

Value Builder::Emit(Op op, Type type, List<Value> args, List<uint32_t> literals) {
  const Value value = module_.Add(op, type, args, literals);
  module_[value].position = position;
  module_[value].flags = type ? flags : 0;
  Append(value);
  return value;
}

Value Builder::Load(Value pointer) { return Emit(Op::Load, module_.PointeeOf(pointer), {pointer}); }

void Builder::Store(Value pointer, Value value) { Emit(Op::Store, {}, {pointer, value}); }

Value Builder::AccessChain(Value base, List<Value> indices) {
  if (indices.empty()) return base;
  Type type = module_.PointeeOf(base);
  std::vector<Value> args{base};
  for (const Value index : indices) {
    type = module_.types.Part(type, static_cast<uint32_t>(module_.BitsOf(index).value_or(0)));
    args.push_back(index);
  }
  return Emit(Op::AccessChain, module_.types.Pointer(module_.StorageOf(base), type), args);
}

Value Builder::Extract(Value composite, List<uint32_t> indices) {
  if (indices.empty()) return composite;
  Type type = module_.TypeOf(composite);
  for (const uint32_t index : indices) type = module_.types.Part(type, index);
  return Emit(Op::CompositeExtract, type, {composite}, indices);
}

Value Builder::Insert(Value part, Value composite, List<uint32_t> indices) {
  if (indices.empty()) return part;
  return Emit(Op::CompositeInsert, module_.TypeOf(composite), {part, composite}, indices);
}

Value Builder::Compose(Type type, List<Value> parts) {
  if (parts.size() == 1 && module_.TypeOf(parts[0]) == type) return parts[0];
  return Emit(Op::CompositeConstruct, type, parts);
}

Value Builder::Swizzle(Value value, List<uint32_t> lanes) {
  const Type from = module_.TypeOf(value);
  const Type to =
      module_.types.Vector(module_.types.Lane(from), static_cast<uint32_t>(lanes.size()));
  if (!module_[from].is_vector()) return Compose(to, std::vector<Value>(lanes.size(), value));
  if (lanes.size() == 1) return Extract(value, lanes);
  return Emit(Op::VectorShuffle, to, {value, value}, lanes);
}

Value Builder::Call(FunctionId callee, List<Value> args) {
  return Emit(Op::FunctionCall, module_[callee].return_type, args, {callee.index});
}

Value Builder::If(Value condition) {
  const Value branch = Emit(Op::If, {}, {condition});
  module_.construct(branch).regions.resize(2);
  return branch;
}

}  // namespace glsl_link::ir
