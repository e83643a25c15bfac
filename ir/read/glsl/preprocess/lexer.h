// Cuts one file's text into tokens.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "ir/read/glsl/preprocess/tokens.h"
#include "ir/source.h"

namespace glsl_link::ir::glsl {

class Lexer {
 public:
  // `text` is as DecodeText leaves it, and outlives `words`. Positions name `file`.
  Lexer(const std::string& text, const SourceFile* file, Words& words);

  Token Next();
  // The line's remaining text, without its outer blanks. Next gives its end.
  std::string_view RestOfLine();
  // Goes back to the start of `tail`, a part of what RestOfLine gave.
  void Unread(std::string_view tail) { next_ = tail.data(); }
  // From the start of a line, moves to the next one that may hold a directive.
  void SkipToDirective();

  // For #line, at the start of a line.
  void Renumber(const SourceFile* file, uint32_t line);
  size_t offset() const;  // In the text as it was given.

 private:
  bool SkipBlanks();  // False at a comment that never ends.
  bool SkipBlockComment();
  void SkipNumber();
  void SkipString();
  TokenKind ReadPunctuation();
  void PassSplices();
  void StartLine(const char* start);

  Words* words_;
  const SourceFile* file_;
  // The text without its line continuations. A NUL follows it, which stops each scan.
  const char* begin_;
  const char* next_;
  const char* end_;
  std::vector<uint32_t> splices_;  // Where each continuation was.
  size_t splices_passed_ = 0;
  const char* line_start_;
  uint32_t line_ = 1;
};

}  // namespace glsl_link::ir::glsl
