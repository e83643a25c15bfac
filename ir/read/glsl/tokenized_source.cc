#include "ir/read/glsl/tokenized_source.h"

#include <algorithm>

#include "ir/read/glsl/bounds.h"

namespace glsl_link::ir::glsl {

namespace {

bool IsControl(std::string_view word) {
  return word == "if" || word == "else" || word == "for" || word == "do" || word == "while" ||
         word == "switch" || word == "case" || word == "return";
}

}  // namespace

size_t TokenizedSource::StatementStart(size_t token) const {
  const auto ends_statement = [](TokenKind kind) {
    return kind == TokenKind::kSemicolon || kind == TokenKind::kLeftBrace ||
           kind == TokenKind::kRightBrace;
  };
  while (token > 0 && !ends_statement(tokens[token - 1].kind)) --token;
  return token;
}

bool TokenizedSource::StatementHas(size_t token,
                                   std::initializer_list<std::string_view> keywords) const {
  for (size_t index = StatementStart(token); index < token; ++index) {
    if (std::ranges::count(keywords, Spelling(index)) > 0) return true;
  }
  return false;
}

size_t TokenizedSource::CalleeBefore(size_t close) const {
  if (tokens[close].kind != TokenKind::kRightParen) return close;
  size_t depth = 0;
  for (size_t index = close; index > 0; --index) {
    if (tokens[index].kind == TokenKind::kRightParen) ++depth;
    if (tokens[index].kind == TokenKind::kLeftParen && --depth == 0) return index - 1;
  }
  return close;
}

// Each operator is taken to put all before it one level deeper, as in a long sum.
void CheckDepth(const TokenizedSource& source, Report& report) {
  struct Level {
    bool is_list = false;  // Its commas separate arguments or initialisers, and are no operators.
    size_t operators = 0;  // In its current element.
    size_t inner = 0;      // The depth of the deepest brackets in that element.
    size_t deepest = 0;    // Of its earlier elements.

    size_t depth() const { return std::max(deepest, operators + inner); }
  };
  using enum TokenKind;
  std::vector<Level> levels(1);
  const Token* previous = &source.tokens.back();
  for (const Token& token : source.tokens) {
    if (IsPunctuation(token.kind)) {
      Level& level = levels.back();
      if (token.kind == kLeftParen || token.kind == kLeftBracket || token.kind == kLeftBrace) {
        const bool is_call =
            token.kind == kLeftParen &&
            (previous->kind == kRightBracket ||
             (previous->kind == kIdentifier && !IsControl(source.words[previous->word])));
        const bool is_initializer =
            token.kind == kLeftBrace && (previous->kind == kAssign || level.is_list);
        if (token.kind == kLeftBracket) ++level.operators;
        levels.push_back({.is_list = is_call || is_initializer});
      } else if (token.kind == kRightParen || token.kind == kRightBracket ||
                 token.kind == kRightBrace) {
        const size_t depth = level.depth() + 1;
        if (levels.size() > 1) levels.pop_back();
        levels.back().inner = std::max(levels.back().inner, depth);
      } else if (token.kind == kSemicolon || token.kind == kColon ||
                 (token.kind == kComma && level.is_list)) {
        level = {.is_list = level.is_list, .deepest = level.depth()};
      } else {
        ++level.operators;
      }
      if (levels.size() > kMaxNesting + 1)
        return report.Exceeded(token.position, "nesting", kMaxNesting);
      if (levels.back().depth() > kMaxExpressionDepth) {
        return report.Exceeded(token.position, "expression depth", kMaxExpressionDepth);
      }
    }
    previous = &token;
  }
}

}  // namespace glsl_link::ir::glsl
