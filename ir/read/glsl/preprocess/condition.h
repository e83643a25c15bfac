// The integer expressions of #if and #line.
#pragma once

#include <cstdint>
#include <span>

#include "ir/read/glsl/preprocess/tokens.h"
#include "ir/read/glsl/report.h"

namespace glsl_link::ir::glsl {

class ExpressionReader {
 public:
  // `tokens` are expanded, so a name in them is no macro: that is 0, or in ESSL an error.
  ExpressionReader(const Token& directive, std::span<const Token> tokens, bool is_es,
                   const Words& words, Report& report)
      : directive_(directive), tokens_(tokens), is_es_(is_es), words_(words), report_(report) {}

  // Reads one expression. An error is fatal, since the groups that follow depend on the value.
  int64_t Read() { return ReadBinary(1, true); }
  std::span<const Token> rest() const { return tokens_; }

 private:
  // `counts` is false on the side of && or || that is not evaluated.
  int64_t ReadBinary(int lowest_precedence, bool counts);
  int64_t ReadUnary(bool counts);
  int64_t ReadOperand(const Token& token, bool counts);
  Token Take();

  const Token& directive_;
  std::span<const Token> tokens_;
  bool is_es_;
  const Words& words_;
  Report& report_;
  size_t depth_ = 0;
};

}  // namespace glsl_link::ir::glsl
