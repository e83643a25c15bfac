// glslang's grammar compares each member of a block with all before it, where no hook reaches. So
// a long block is fed to it as several short ones, which are joined before the block is declared.
#pragma once

#include <cstddef>

#include "ir/read/glsl/glslang.h"

union YYSTYPE;

namespace glsl_link::ir::glsl {

class BlockCutter {
 public:
  explicit BlockCutter(glslang::TParseContext& parser) : parser_(parser) {}

  // For each ';' between two members of a block. Returns whether the block is cut there.
  bool EndMember();

  // The grammar's next token of a cut, or 0.
  int NextToken(YYSTYPE& value);

  // For each block that the grammar declares. Returns false for a piece that more will follow.
  // Otherwise `members`, and the parser's block name and qualifier, are those of the whole.
  bool Join(glslang::TTypeList& members);

 private:
  glslang::TParseContext& parser_;
  size_t uncut_members_ = 0;
  size_t tokens_left_ = 0;
  bool is_cut_ = false;  // Whether the next block that is declared ends in a cut.

  // Of the pieces so far.
  glslang::TTypeList members_;
  glslang::TQualifier qualifier_{};
  const glslang::TString* name_ = nullptr;
};

}  // namespace glsl_link::ir::glsl
