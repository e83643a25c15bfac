#include "ir/read/glsl/preprocess/tokenized_source.h"

#include <algorithm>

#include "ir/read/glsl/bounds.h"

namespace glsl_link::ir::glsl {

namespace {

// Each operator is taken to put all before it one level deeper, as in a long sum.
struct Bracket {
  bool is_list = false;  // Its commas separate arguments or initialisers, and are no operators.
  size_t commas = 0;
  size_t operators = 0;  // In its current element.
  size_t inner = 0;      // The depth of the deepest brackets in that element.
  size_t deepest = 0;    // Of its earlier elements.

  size_t depth() const { return std::max(deepest, operators + inner); }
};

bool OpensList(const TokenizedSource& source, size_t token, const Bracket& outer) {
  const TokenKind kind = source.tokens[token].kind;
  const TokenKind previous = source.tokens[token - 1].kind;
  if (kind == TokenKind::kLeftBrace) return previous == TokenKind::kAssign || outer.is_list;
  return kind == TokenKind::kLeftParen &&
         (previous == TokenKind::kRightBracket ||
          (previous == TokenKind::kIdentifier && !IsControlKeyword(source.Spelling(token - 1))));
}

}  // namespace

bool IsControlKeyword(std::string_view word) {
  return word == "if" || word == "else" || word == "for" || word == "do" || word == "while" ||
         word == "switch" || word == "case" || word == "return";
}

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

void CheckDepth(const TokenizedSource& source, Report& report) {
  std::vector<Bracket> open(1);
  for (size_t index = 0; index < source.tokens.size(); ++index) {
    const Token& token = source.tokens[index];
    if (!IsPunctuation(token.kind)) continue;
    Bracket& bracket = open.back();
    using enum TokenKind;
    if (token.kind == kLeftParen || token.kind == kLeftBracket || token.kind == kLeftBrace) {
      if (token.kind == kLeftBracket) ++bracket.operators;
      open.push_back({.is_list = index > 0 && OpensList(source, index, bracket)});
    } else if (token.kind == kRightParen || token.kind == kRightBracket ||
               token.kind == kRightBrace) {
      const size_t depth = bracket.depth() + 1;
      if (open.size() > 1) open.pop_back();
      open.back().inner = std::max(open.back().inner, depth);
    } else if (token.kind == kSemicolon || (token.kind == kComma && bracket.is_list)) {
      bracket = {bracket.is_list, bracket.is_list ? bracket.commas + 1 : 0, 0, 0, bracket.depth()};
    } else {
      ++bracket.operators;
    }
    const Position position = token.position;
    if (open.size() > kMaxNesting + 1) return report.Exceeded(position, "nesting", kMaxNesting);
    if (open.back().depth() > kMaxExpressionDepth)
      return report.Exceeded(position, "expression depth", kMaxExpressionDepth);
    if (open.back().commas >= kMaxListElements)
      return report.Exceeded(position, "the length of a constructor or an initializer",
                             kMaxListElements);
  }
}

}  // namespace glsl_link::ir::glsl
