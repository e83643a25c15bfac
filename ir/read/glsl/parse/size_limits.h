// Holds a file's declarations, and their uses, to the bounds of bounds.h, while it is parsed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <set>
#include <utility>

#include "ir/read/glsl/glslang.h"
#include "ir/read/glsl/report.h"
#include "ir/read/glsl/type_sizes.h"

namespace glsl_link::ir::glsl {

class SizeLimits {
 public:
  explicit SizeLimits(Report& report) : report_(report) {}

  // For what is declared, with the dimensions that follow its name. False if it is too large.
  template <typename TypeOrMembers>
  bool Admit(Position position, const TypeOrMembers& type, const glslang::TArraySizes* dimensions,
             size_t most_scalars) {
    return Admit(position, TypeSizes::Repeat(sizes_.Of(type), dimensions), most_scalars);
  }

  // glslang goes through all members of a struct or a block wherever it is used, and through all
  // earlier ones, back to the last cut (block_cutter.h), for each that is declared.
  void CountUse(Position position, const glslang::TSymbol& symbol);
  void CountMember(Position position) { AddMemberUses(position, ++open_members_); }
  void EndMembers() { open_members_ = 0; }
  // It goes through all overloads for each call that none fits exactly.
  void CountCandidates(Position position, const glslang::TFunction& call,
                       glslang::TSymbolTable& symbols);

 private:
  bool Admit(Position position, TypeSizes::Size size, size_t most_scalars);
  void AddMemberUses(Position position, size_t count);

  Report& report_;
  TypeSizes sizes_;
  std::set<std::pair<const glslang::TTypeList*, uint64_t>> types_;
  size_t declared_members_ = 0;
  size_t member_uses_ = 0;
  size_t candidates_ = 0;
  size_t open_members_ = 0;  // Of the struct that is being declared.
};

}  // namespace glsl_link::ir::glsl
