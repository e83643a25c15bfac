#include "ir/importer.h"

#include <algorithm>

namespace glsl_link::ir {
namespace {

// Constants of one id may differ in type and default, as local_size_x_id and a constant_id do.
Value FindSameSpecConstant(const Module& module, const Instruction& wanted, Type type,
                           const Decorations& decorations) {
  const auto same = std::ranges::find_if(module.globals, [&](Value global) {
    const Instruction& found = module[global];
    const Decorations& own = module.symbol(global).decorations;
    return found.op == wanted.op && found.type == type &&
           std::ranges::equal(found.literals, wanted.literals) &&
           own.Get(Decoration::SpecId) == decorations.Get(Decoration::SpecId) &&
           own.built_in() == decorations.built_in();
  });
  return same == module.globals.end() ? Value{} : *same;
}

}  // namespace

Importer::Importer(const Module& from, Module& to)
    : from_(from), to_(to), values_(from.value_count()) {}

Type Importer::Import(Type type) {
  if (!type || &from_ == &to_) return type;
  if (types_[type]) return types_[type];
  TypeInfo info = from_[type];
  if (info.is_pointer() && !info.name.empty()) {
    const Type reference = to_.types.Reference(info.name);
    types_[type] = reference;
    if (!to_[reference].element) to_.types.SetPointee(reference, Import(info.element));
    return reference;
  }
  info.element = Import(info.element);
  for (Value& size : info.sizes) size = Import(size);
  for (StructMember& member : info.members) member.type = Import(member.type);
  const Type copy = to_.types.Intern(std::move(info));
  types_[type] = copy;
  return copy;
}

Value Importer::Import(Value value) {
  value = from_.Resolve(value);
  if (values_[value]) return values_[value];
  if (&from_ == &to_) return value;
  const Instruction& original = from_[value];
  Value copy;
  if (original.op != Op::Variable && from_.symbol(value).decorations.empty()) {
    std::vector<Value> args;
    args.reserve(original.args.size());
    for (const Value arg : original.args) args.push_back(Import(arg));
    copy = to_.Intern(original.op, Import(original.type), args, original.literals);
  } else {
    if (Is(original.op, kSpecConstant)) {
      copy = FindSameSpecConstant(to_, original, Import(original.type),
                                  from_.symbol(value).decorations);
    }
    if (!copy) {
      copy = Copy(value);
      to_.globals.push_back(copy);
    }
  }
  values_[value] = copy;
  return copy;
}

FunctionId Importer::Declare(FunctionId function) {
  const Function& original = from_[function];
  Function copy{.name = original.name,
                .return_type = Import(original.return_type),
                .flags = original.flags,
                .position = original.position};
  for (const Value parameter : original.region.parameters) {
    copy.region.parameters.push_back(Copy(parameter));
  }
  const FunctionId id = to_.AddFunction(std::move(copy));
  functions_[function] = id;
  return id;
}

void Importer::ImportBody(FunctionId from, FunctionId to) {
  const Function& original = from_[from];
  Function& copy = to_[to];
  for (size_t index = 0; index < original.region.parameters.size(); ++index) {
    Map(original.region.parameters[index], copy.region.parameters[index]);
  }
  for (const Value local : original.locals) copy.locals.push_back(Copy(local));
  copy.region.body.reserve(original.region.body.size());
  for (const Value value : original.region.body) copy.region.body.push_back(Copy(value));
}

std::vector<std::pair<FunctionId, FunctionId>> Importer::TakeDeclared() {
  return std::exchange(declared_, {});
}

Value Importer::Copy(Value value) {
  const Instruction& original = from_[value];
  const Value copy = to_.Add(original.op, Import(original.type), original.args, original.literals);
  Instruction& instruction = to_[copy];
  instruction.flags = original.flags;
  instruction.position = original.position;
  for (Value& arg : instruction.args) arg = Import(arg);
  values_[value] = copy;

  if (original.op == Op::FunctionCall) {
    const FunctionId callee = from_.CalleeOf(value);
    if (!functions_[callee] && &from_ != &to_) declared_.emplace_back(callee, Declare(callee));
    if (functions_[callee]) instruction.literals[0] = functions_[callee].index;
  } else if (Is(original.op, kConstruct)) {
    const Construct& construct = from_.construct(value);
    Construct& construct_copy = to_.construct(copy);
    construct_copy.control = construct.control;
    construct_copy.control_parameters = construct.control_parameters;
    for (const Region& region : construct.regions) construct_copy.regions.push_back(Copy(region));
    for (const Value result : construct.results) construct_copy.results.push_back(Copy(result));
  } else if (original.detail != 0) {
    to_.symbol(copy) = from_.symbol(value);
  }
  return copy;
}

Region Importer::Copy(const Region& region) {
  Region copy{.labels = region.labels};
  for (const Value parameter : region.parameters) copy.parameters.push_back(Copy(parameter));
  copy.body.reserve(region.body.size());
  for (const Value value : region.body) copy.body.push_back(Copy(value));
  return copy;
}

void Importer::ImportRequirements() {
  for (const Capability capability : from_.capabilities) to_.Require(capability);
  for (const std::string& extension : from_.extensions) to_.RequireExtension(extension);
  to_.spirv_version = std::max(to_.spirv_version, from_.spirv_version);
  for (Mode mode : from_.modes) {
    if (to_.FindMode(mode.kind) != nullptr) continue;
    for (Value& arg : mode.args) arg = Import(arg);
    to_.modes.push_back(std::move(mode));
  }
}

}  // namespace glsl_link::ir
