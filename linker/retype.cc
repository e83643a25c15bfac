#include "linker/retype.h"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "ir/walk.h"

namespace glsl_link::linker {
namespace {

using namespace ir;

// The member of `type` that has `name`. It is most likely at `guess`.
std::optional<uint32_t> IndexOfMember(const TypeInfo& type, const std::string& name, size_t guess) {
  if (guess < type.members.size() && type.members[guess].name == name) return guess;
  const auto found = std::ranges::find(type.members, name, &StructMember::name);
  if (found == type.members.end()) return std::nullopt;
  return found - type.members.begin();
}

bool IsBuiltInMember(const StructMember& member) {
  return member.decorations.built_in() || member.name.starts_with("gl_");
}

// The member of `type` that stands for `member`, which is at `index` in its own struct. Only
// built-in blocks differ in their members, and SPIR-V need not name them.
std::optional<uint32_t> Counterpart(const TypeInfo& type, const StructMember& member,
                                    size_t index) {
  if (!IsBuiltInMember(member)) return index;
  const std::optional<BuiltIn> built_in = member.decorations.built_in();
  if (!built_in) return IndexOfMember(type, member.name, index);
  const auto found = std::ranges::find(
      type.members, built_in, [](const StructMember& each) { return each.decorations.built_in(); });
  if (found == type.members.end()) return std::nullopt;
  return found - type.members.begin();
}

Type WithLength(Module& module, Type type, const DeclaredType& declared) {
  const TypeInfo& array = module[type];
  if (declared.dimensions.empty() || !array.is_array() || !array.sizes.empty()) return type;
  const uint32_t length = declared.dimensions[0];
  if (length == array.count || length == DeclaredType::kSpecialized) return type;
  TypeInfo resized = array;
  resized.op = length == DeclaredType::kUnsized ? Op::TypeRuntimeArray : Op::TypeArray;
  resized.count = length;
  return module.types.Intern(std::move(resized));
}

// A member of a buffer that has grown pushes the next ones along.
void MakeRoomAfter(const Module& module, std::vector<StructMember>& members, size_t index) {
  const TypeInfo& array = module[members[index].type];
  const std::optional<uint32_t> stride = array.decorations.Get(Decoration::ArrayStride);
  const std::optional<uint32_t> start = members[index].decorations.Get(Decoration::Offset);
  if (!stride || !start || index + 1 == members.size()) return;
  const uint32_t next = members[index + 1].decorations.Get(Decoration::Offset).value_or(0);
  const uint32_t end = *start + *stride * array.count;
  if (end <= next) return;
  const uint32_t shift = (end - next + 15) / 16 * 16;
  for (++index; index < members.size(); ++index) {
    Decorations& decorations = members[index].decorations;
    decorations.Set(Decoration::Offset, decorations.Get(Decoration::Offset).value_or(0) + shift);
  }
}

Type WithDeclaredMembers(Module& module, Type block, const DeclaredType& declared) {
  TypeInfo info = module[block];
  for (size_t guess = 0; guess < declared.members.size(); ++guess) {
    const Member& wanted = declared.members[guess];
    const std::optional<uint32_t> index = IndexOfMember(info, wanted.name, guess);
    if (!index) continue;
    StructMember& member = info.members[*index];
    if (wanted.qualifiers.invariant && IsBuiltInMember(member))
      member.decorations.Set(Decoration::Invariant);
    const Type before = std::exchange(member.type, WithLength(module, member.type, wanted.type));
    if (member.type != before) MakeRoomAfter(module, info.members, *index);
  }
  return module.types.Intern(std::move(info));
}

Op ConversionOp(const TypeInfo& from, const TypeInfo& to) {
  if (from.is_float()) return Op::FConvert;
  if (to.is_float()) return from.is_signed ? Op::ConvertSToF : Op::ConvertUToF;
  if (from.bits == to.bits) return Op::Bitcast;
  return from.is_signed ? Op::SConvert : Op::UConvert;
}

class Redirector {
 public:
  Redirector(Module& module, std::span<const Redirection> redirections) : module_(module) {
    for (const Redirection& redirection : redirections) targets_[redirection.from] = redirection.to;
  }

  // Returns whether the instruction stays.
  bool Rewrite(Value value, Builder& builder) {
    Instruction& instruction = module_[value];
    if (instruction.args.empty()) return true;
    for (Value& arg : instruction.args.subspan(1)) {
      if (targets_[arg]) arg = TargetOf(arg, builder);
    }
    if (!targets_[instruction.args[0]]) return true;
    const Value pointer = TargetOf(instruction.args[0], builder);
    if (IsAccessChain(instruction.op)) {
      targets_[value] = builder.AccessChain(pointer, MatchIndices(value, pointer));
      return false;
    }
    instruction.args[0] = pointer;
    const Type pointee = module_.PointeeOf(pointer);
    if (instruction.op == Op::Store) {
      instruction.args[1] = Convert(builder, instruction.args[1], pointee);
    } else if (instruction.op == Op::Load && instruction.type != pointee) {
      module_.Replace(value, Convert(builder, builder.Load(pointer), instruction.type));
    } else if (instruction.op == Op::ArrayLength) {
      const uint32_t length = module_[module_.types.Part(pointee, instruction.literals[0])].count;
      if (length != 0) module_.Replace(value, module_.Scalar(instruction.type, length));
    }
    return true;
  }

 private:
  Value TargetOf(Value pointer, Builder& builder) {
    const Value target = targets_[pointer];
    const TypeInfo& pointee = module_[module_.PointeeOf(target)];
    if (!pointee.is_struct() || module_[module_.PointeeOf(pointer)].is_struct()) return target;
    const Symbol& loose = module_.symbol(pointer);
    const uint32_t member =
        Counterpart(pointee, {{}, loose.name, loose.decorations}, 0).value_or(0);
    return builder.AccessChain(target, {module_.Int(static_cast<int32_t>(member))});
  }

  // The indices of `chain`, as they apply to `base`.
  std::vector<Value> MatchIndices(Value chain, Value base) {
    const std::span<Value> args = module_[chain].args;
    std::vector<Value> indices(args.begin() + 1, args.end());
    Type from = module_.PointeeOf(args[0]);
    Type to = module_.PointeeOf(base);
    for (Value& index : indices) {
      uint32_t old_member = 0;
      uint32_t new_member = 0;
      if (module_[from].is_struct()) {
        old_member = module_.BitsOf(index).value_or(0);
        new_member = Counterpart(module_[to], module_[from].members[old_member], old_member)
                         .value_or(old_member);
        index = module_.Int(static_cast<int32_t>(new_member));
      }
      from = module_.types.Part(from, old_member);
      to = module_.types.Part(to, new_member);
    }
    return indices;
  }

  Module& module_;
  ValueMap<Value> targets_;
};

}  // namespace

Type WithInnermost(Module& module, Type type, Type innermost) {
  if (!module[type].is_array()) return innermost;
  TypeInfo array = module[type];
  array.element = WithInnermost(module, array.element, innermost);
  return module.types.Intern(std::move(array));
}

Type AsDeclared(Module& module, Type type, const DeclaredType& declared) {
  type = WithLength(module, type, declared);
  if (declared.kind != DeclaredType::Kind::kBlock) return type;
  const Type block = module.types.WithoutArrays(type);
  const Type resized = WithDeclaredMembers(module, block, declared);
  return resized == block ? type : WithInnermost(module, type, resized);
}

Type UniteBlocks(Module& module, Type type, Type other) {
  TypeInfo block = module[module.types.WithoutArrays(type)];
  const std::vector<StructMember>& members = module[module.types.WithoutArrays(other)].members;
  for (size_t guess = 0; guess < members.size(); ++guess) {
    if (const std::optional<uint32_t> index = Counterpart(block, members[guess], guess)) {
      Decorations united = members[guess].decorations;
      united.Merge(block.members[*index].decorations);
      block.members[*index].decorations = std::move(united);
    } else {
      block.members.push_back(members[guess]);
    }
  }
  return WithInnermost(module, type, module.types.Intern(std::move(block)));
}

Value Convert(Builder& builder, Value value, Type type) {
  Module& module = builder.module();
  const Type from = module.TypeOf(value);
  if (from == type) return value;
  const TypeInfo& lane = module[module.types.Lane(type)];
  if (lane.is_scalar()) {
    return builder.Emit(ConversionOp(module[module.types.Lane(from)], lane), type, {value});
  }
  std::vector<Value> parts;
  for (uint32_t index = 0; index < module.types.PartCount(type); ++index) {
    const Type part = module.types.Part(type, index);
    const std::optional<uint32_t> source =
        module[type].is_struct() ? Counterpart(module[from], module[type].members[index], index)
                                 : index;
    parts.push_back(source && *source < module.types.PartCount(from)
                        ? Convert(builder, builder.Extract(value, {*source}), part)
                        : module.Zero(part));
  }
  return builder.Compose(type, parts);
}

void RedirectVariables(Module& module, std::span<const Redirection> redirections) {
  if (redirections.empty()) return;
  Redirector redirector(module, redirections);
  RewriteInstructions(
      module, [&](Value value, Builder& builder) { return redirector.Rewrite(value, builder); });
}

}  // namespace glsl_link::linker
