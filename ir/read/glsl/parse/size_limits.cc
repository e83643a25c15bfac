#include "ir/read/glsl/parse/size_limits.h"

#include "ir/read/glsl/bounds.h"

namespace glsl_link::ir::glsl {

bool SizeLimits::Admit(Position position, TypeSizes::Size size, size_t most_scalars) {
  if (size.scalars > most_scalars)
    report_.Exceeded(position, "array size, in scalars,", most_scalars);
  if (size.members > kMaxMembers) report_.Exceeded(position, "the number of members", kMaxMembers);
  declared_members_ += size.members;
  if (declared_members_ > kMaxDeclaredMembers)
    report_.Exceeded(position, "the number of members in all declarations", kMaxDeclaredMembers);
  constexpr uint64_t kLargestMatrix = 16;
  if (size.structure != nullptr || size.scalars > kLargestMatrix)
    types_.emplace(size.structure, size.scalars);
  if (types_.size() > kMaxTypes) report_.Exceeded(position, "the number of types", kMaxTypes);
  return !report_.stopped();
}

void SizeLimits::CountUse(Position position, const glslang::TSymbol& symbol) {
  const glslang::TAnonMember* member = symbol.getAsAnonMember();
  const glslang::TType& type =
      member != nullptr ? member->getAnonContainer().getType() : symbol.getType();
  if (type.isStruct()) AddMemberUses(position, sizes_.Of(type).members);
}

void SizeLimits::CountCandidates(Position position, const glslang::TFunction& call,
                                 glslang::TSymbolTable& symbols) {
  glslang::TVector<const glslang::TFunction*> overloads;
  bool is_built_in = false;
  symbols.findFunctionNameList(call.getMangledName(), overloads, is_built_in);
  candidates_ += overloads.size();
  if (candidates_ > kMaxCandidates) {
    report_.Exceeded(position, "the number of overloads times the calls that convert an argument",
                     kMaxCandidates);
  }
}

void SizeLimits::AddMemberUses(Position position, size_t count) {
  member_uses_ += count;
  if (member_uses_ > kMaxMemberUses)
    report_.Exceeded(position, "the number of members times their uses", kMaxMemberUses);
}

}  // namespace glsl_link::ir::glsl
