#include "ir/read/glsl/parse/block_cutter.h"

#include <glslang/MachineIndependent/attribute.h>
#include <glslang/MachineIndependent/glslang_tab.cpp.h>

#include <iterator>
#include <utility>

namespace glsl_link::ir::glsl {
namespace {

constexpr size_t kMembersInAPiece = 64;
constexpr int kCut[] = {RIGHT_BRACE, SEMICOLON, UNIFORM, IDENTIFIER, LEFT_BRACE};

}  // namespace

bool BlockCutter::EndMember() {
  if (++uncut_members_ < kMembersInAPiece) return false;
  tokens_left_ = std::size(kCut);
  return is_cut_ = true;
}

int BlockCutter::NextToken(YYSTYPE& value) {
  if (tokens_left_ == 0) return 0;
  const int token = *(std::end(kCut) - tokens_left_--);
  if (token == IDENTIFIER) value.lex.string = NewPoolString("");
  return token;
}

bool BlockCutter::Join(glslang::TTypeList& members) {
  uncut_members_ = 0;
  if (std::exchange(is_cut_, false)) {
    if (members_.empty()) {
      qualifier_ = parser_.currentBlockQualifier;
      name_ = parser_.blockName;
    }
    members_.insert(members_.end(), members.begin(), members.end());
    return false;
  }
  if (!members_.empty()) {
    parser_.currentBlockQualifier = qualifier_;
    parser_.blockName = name_;
    members.insert(members.begin(), members_.begin(), members_.end());
    members_.clear();
  }
  return true;
}

}  // namespace glsl_link::ir::glsl
