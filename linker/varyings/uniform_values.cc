#include "linker/varyings/uniform_values.h"

#include <algorithm>
#include <cmath>
#include <string_view>
#include <utility>
#include <vector>

#include "ir/interface.h"
#include "ir/opt/fold_constants.h"
#include "ir/opt/memory.h"
#include "ir/walk.h"

namespace glsl_link::linker::varyings {

using namespace ir;

namespace {

// A load costs 1 and an operation 2. Interpolating a lane costs about 4, and this work is done once
// for many fragments on most devices.
constexpr uint32_t kMaxCost = 14;
constexpr uint32_t kTooCostly = kMaxCost + 1;
// Far below any device's limits, so that what a stage gains cannot be what stops it linking.
constexpr uint32_t kMaxNewVectors = 8;
constexpr std::ptrdiff_t kMaxBlocks = 8;

bool IsSameForPrimitive(std::optional<BuiltIn> built_in) {
  return built_in == BuiltIn::InstanceIndex || built_in == BuiltIn::InstanceId ||
         built_in == BuiltIn::BaseInstance || built_in == BuiltIn::BaseVertex ||
         built_in == BuiltIn::DrawIndex || built_in == BuiltIn::ViewIndex;
}

// Whether every stage can have `type` without asking for a capability.
bool IsPortable(const Module& module, Type type) {
  const TypeInfo& info = module[type];
  if (info.is_scalar()) return info.is_bool() || info.bits == 32;
  if (info.is_struct()) {
    return std::ranges::all_of(
        info.members, [&](const StructMember& member) { return IsPortable(module, member.type); });
  }
  return (info.op == Op::TypeArray || info.is_vector() || info.is_matrix()) && info.sizes.empty() &&
         IsPortable(module, info.element);
}

// The names that a global's declaration puts at file scope.
std::vector<std::string_view> NamesDeclaredBy(const Module& module, Value global) {
  std::vector<std::string_view> names{module.symbol(global).name};
  const TypeInfo& type = module[module.InnermostOf(global)];
  if (!type.is_block()) return names;
  if (names[0].empty()) {
    names.clear();
    for (const StructMember& member : type.members) names.push_back(member.name);
  }
  names.push_back(type.name);
  return names;
}

// Whether `type` holds a struct whose name another struct of the module has too.
bool HasNamesake(const Module& module, Type type) {
  type = module.types.WithoutArrays(type);
  const TypeInfo& info = module[type];
  if (!info.is_struct()) return false;
  for (Type other{1}; other.index < module.types.size(); ++other.index) {
    if (other != type && module[other].name == info.name) return true;
  }
  return std::ranges::any_of(
      info.members, [&](const StructMember& member) { return HasNamesake(module, member.type); });
}

}  // namespace

bool Uniformity::IsUniform(Value value) {
  if (const std::optional<bool> known = known_[value]) return *known;
  const Instruction& instruction = module_[value];
  bool is_uniform = Is(instruction.op, kConstant) || Is(instruction.op, kSpecConstant);
  if (instruction.op == Op::Variable) {
    is_uniform = module_.StorageOf(value) == StorageClass::Input
                     ? IsSameForPrimitive(module_.symbol(value).decorations.built_in())
                     : IsReadOnly(module_, value);
  } else if (Is(instruction.op, kPure) ||
             (instruction.op == Op::Load && IsReadOnly(module_, instruction.args[0]))) {
    is_uniform = std::ranges::all_of(instruction.args, [&](Value arg) {
      return module_[arg].op == Op::Undef || IsUniform(arg);
    });
  }
  known_[value] = is_uniform;
  return is_uniform;
}

UniformMover::UniformMover(const Module& from, Module& to, Reach reach)
    : from_(from), to_(to), reach_(reach), importer_(from, to) {}

bool UniformMover::CanMove(Lane lane) {
  if (!Is(from_[lane.value].op, kConstant)) return CostOf(lane.value, 0) <= kMaxCost;
  const std::optional<double> real = FloatSplatOf(from_, lane.value);
  return real ? std::isfinite(*real) : !from_[from_.TypeOf(lane.value)].is_float();
}

uint32_t UniformMover::CostOf(Value value, uint32_t depth) {
  const Instruction& instruction = from_[value];
  const Op op = instruction.op;
  if (Is(op, kConstant) || op == Op::Undef)
    return IsPortable(from_, instruction.type) ? 0 : kTooCostly;
  if (costs_[value] != 0) return costs_[value];
  if (depth > 2 * kMaxCost || reach_ == Reach::kNone) return kTooCostly;
  uint32_t cost = kTooCostly;
  if (op == Op::Load) {
    if (instruction.literals.empty() && IsInReach(instruction.args[0])) cost = 1;
  } else if ((IsMovement(op) || Is(op, kPure | kLanewise) || op == Op::Dot || op == Op::Bitcast) &&
             IsPortable(from_, instruction.type) &&
             (instruction.flags & (kPrecise | kInvariant)) == 0) {
    cost = IsMovement(op) ? 0 : 2;
    for (size_t index = 0; index < instruction.args.size() && cost <= kMaxCost; ++index) {
      const Value arg = instruction.args[index];
      if (index == 0 || arg != instruction.args[index - 1]) cost += CostOf(arg, depth + 1);
    }
  }
  costs_[value] = std::min(cost, kTooCostly);
  return costs_[value];
}

bool UniformMover::IsInReach(Value pointer) {
  const Value root = RootOf(from_, pointer);
  const std::vector<Value> indices = IndicesOf(from_, pointer);
  if (from_[root].op != Op::Variable || from_.StorageOf(root) == StorageClass::Input ||
      !IsReadOnly(from_, root) || !IsPortable(from_, from_.PointeeOf(root)) ||
      !std::ranges::all_of(indices, [&](Value index) { return from_.BitsOf(index).has_value(); })) {
    return false;
  }
  if (!is_admitted_[root]) {
    const bool is_admitted = Admit(root);
    is_admitted_[root] = is_admitted;
  }
  if (is_admitted_[root] == false) return false;
  return from_.StorageOf(root) != StorageClass::PushConstant ||
         (!indices.empty() && ReadsPushConstant(importer_.Import(root), indices[0]));
}

Value UniformMover::FindTwin(Value uniform) const {
  const auto name_of = [](const Module& module, Value variable) -> const std::string& {
    const TypeInfo& type = module[module.InnermostOf(variable)];
    return type.is_block() ? type.name : module.symbol(variable).name;
  };
  const Decorations& wanted = from_.symbol(uniform).decorations;
  for (const Value global : to_.globals) {
    if (!IsVariableIn(to_, global, from_.StorageOf(uniform))) continue;
    const Decorations& found = std::as_const(to_).symbol(global).decorations;
    if (reach_ == Reach::kProgram
            ? name_of(to_, global) == name_of(from_, uniform)
            : found.Get(Decoration::Binding) == wanted.Get(Decoration::Binding) &&
                  found.Get(Decoration::DescriptorSet) == wanted.Get(Decoration::DescriptorSet)) {
      return global;
    }
  }
  return {};
}

// OpenGL's host knows uniforms, attributes and outputs by name, so no target may rename one to make
// room for another.
bool UniformMover::HasFreeNames(Value uniform) {
  std::vector<std::string_view> names = NamesDeclaredBy(from_, uniform);
  std::ranges::sort(names);
  for (const Value global : to_.globals) {
    if (to_[global].op != Op::Variable) continue;
    for (const std::string_view name : NamesDeclaredBy(to_, global)) {
      if (std::ranges::binary_search(names, name)) return false;
    }
  }
  return !HasNamesake(to_, importer_.Import(from_.PointeeOf(uniform)));
}

bool UniformMover::Admit(Value uniform) {
  if (!used_) used_ = FindUsedValues(to_);
  const Value twin = FindTwin(uniform);
  if (twin) {
    if (to_.TypeOf(twin) != importer_.Import(from_.TypeOf(uniform))) return false;
    importer_.Map(uniform, twin);
    if ((*used_)[twin]) return true;
  }
  if (reach_ != Reach::kProgram) return false;
  if (from_.StorageOf(uniform) == StorageClass::Uniform) {
    const auto is_block = [&](Value global) {
      return IsVariableIn(to_, global, StorageClass::Uniform);
    };
    return from_[from_.PointeeOf(uniform)].is_block() &&
           std::ranges::count_if(to_.globals, is_block) < kMaxBlocks &&
           (twin || HasFreeNames(uniform));
  }
  // Of OpenGL's own state, only the part that is read takes room.
  const bool is_state = from_.symbol(uniform).name.starts_with("gl_");
  const uint32_t vectors = is_state ? 1 : LocationCount(from_, from_.PointeeOf(uniform));
  if (new_vectors_ + vectors > kMaxNewVectors || !(twin || HasFreeNames(uniform))) return false;
  new_vectors_ += vectors;
  return true;
}

// Vulkan gives each stage a range of the push constants, so it has to be the same member.
bool UniformMover::ReadsPushConstant(Value block, Value member) const {
  bool reads = false;
  ForEachInstruction(to_, [&](Value value) {
    const std::span<const Value> args = to_[value].args;
    reads |= args.size() > 1 && args[0] == block && to_.BitsOf(args[1]) == from_.BitsOf(member);
  });
  return reads;
}

Value UniformMover::Copy(Value value, Builder& builder) {
  const Op op = from_[value].op;
  if (Is(op, kConstant) || op == Op::Undef || op == Op::Variable ||
      std::exchange(is_copied_[value], true)) {
    return importer_.Import(value);
  }
  for (const Value arg : from_[value].args) Copy(arg, builder);
  const Value copy = importer_.Copy(value);
  to_[copy].flags &= kRelaxed;
  builder.Append(copy);
  return copy;
}

Value UniformMover::Move(Lane lane, Builder& builder) {
  return builder.Swizzle(Copy(lane.value, builder), {lane.index});
}

}  // namespace glsl_link::linker::varyings
