// Tokens, and the table of their spellings.
#pragma once

#include <cstdint>
#include <forward_list>
#include <string>
#include <string_view>
#include <vector>

#include "ir/source.h"

namespace glsl_link::ir::glsl {

// X(kind, spelling, the token of glslang's grammar). Longer spellings follow their prefixes.
// clang-format off
#define GLSL_LINK_PUNCTUATION(X) \
  X(kLeftParen, "(", LEFT_PAREN) X(kRightParen, ")", RIGHT_PAREN) \
  X(kLeftBracket, "[", LEFT_BRACKET) X(kRightBracket, "]", RIGHT_BRACKET) \
  X(kLeftBrace, "{", LEFT_BRACE) X(kRightBrace, "}", RIGHT_BRACE) \
  X(kSemicolon, ";", SEMICOLON) X(kComma, ",", COMMA) X(kDot, ".", DOT) X(kColon, ":", COLON) \
  X(kQuestion, "?", QUESTION) X(kTilde, "~", TILDE) \
  X(kAssign, "=", EQUAL) X(kEqual, "==", EQ_OP) \
  X(kNot, "!", BANG) X(kNotEqual, "!=", NE_OP) \
  X(kPlus, "+", PLUS) X(kIncrement, "++", INC_OP) X(kAddAssign, "+=", ADD_ASSIGN) \
  X(kMinus, "-", DASH) X(kDecrement, "--", DEC_OP) X(kSubtractAssign, "-=", SUB_ASSIGN) \
  X(kStar, "*", STAR) X(kMultiplyAssign, "*=", MUL_ASSIGN) \
  X(kSlash, "/", SLASH) X(kDivideAssign, "/=", DIV_ASSIGN) \
  X(kPercent, "%", PERCENT) X(kModuloAssign, "%=", MOD_ASSIGN) \
  X(kLess, "<", LEFT_ANGLE) X(kLessEqual, "<=", LE_OP) \
  X(kShiftLeft, "<<", LEFT_OP) X(kShiftLeftAssign, "<<=", LEFT_ASSIGN) \
  X(kGreater, ">", RIGHT_ANGLE) X(kGreaterEqual, ">=", GE_OP) \
  X(kShiftRight, ">>", RIGHT_OP) X(kShiftRightAssign, ">>=", RIGHT_ASSIGN) \
  X(kBitAnd, "&", AMPERSAND) X(kAnd, "&&", AND_OP) X(kAndAssign, "&=", AND_ASSIGN) \
  X(kBitOr, "|", VERTICAL_BAR) X(kOr, "||", OR_OP) X(kOrAssign, "|=", OR_ASSIGN) \
  X(kBitXor, "^", CARET) X(kXor, "^^", XOR_OP) X(kXorAssign, "^=", XOR_ASSIGN) \
  X(kHash, "#", YYUNDEF) X(kPaste, "##", YYUNDEF)
// clang-format on

enum class TokenKind : uint8_t {
#define X(kind, ...) kind,
  GLSL_LINK_PUNCTUATION(X)
#undef X
      kIdentifier,
  kNumber,
  kString,       // With its quotes.
  kStray,        // A character that the language does not have.
  kOpenComment,  // A comment that never ends.
  kNewline,
  kEnd,
  kEndOfMacro,  // Only inside the macro expander.
};

inline constexpr std::string_view kPunctuation[] = {
#define X(kind, spelling, ...) spelling,
    GLSL_LINK_PUNCTUATION(X)
#undef X
};

inline bool IsPunctuation(TokenKind kind) { return kind < TokenKind::kIdentifier; }

struct Token {
  TokenKind kind = TokenKind::kEnd;
  bool follows_space = false;
  bool never_expands = false;  // A macro's name, met while that macro was being expanded.
  uint32_t word = 0;           // Its spelling, unless it is punctuation.
  Position position;
};

// Numbers each distinct spelling from 1, so that later tables are indexed and never hashed.
class Words {
 public:
  Words();

  // `text` must outlive the table.
  uint32_t Intern(std::string_view text);
  uint32_t Find(std::string_view text) const;  // 0 if it was never seen.
  // Gives `text` the table's lifetime.
  const std::string& Keep(std::string text) { return kept_.emplace_front(std::move(text)); }

  std::string_view operator[](uint32_t word) const { return spellings_[word]; }
  std::string_view Spelling(const Token& token) const {
    return IsPunctuation(token.kind) ? kPunctuation[static_cast<size_t>(token.kind)]
                                     : spellings_[token.word];
  }
  uint32_t size() const { return static_cast<uint32_t>(spellings_.size()); }

 private:
  size_t SlotOf(std::string_view text) const;

  std::vector<std::string_view> spellings_;
  std::vector<uint32_t> slots_;
  std::forward_list<std::string> kept_;
};

}  // namespace glsl_link::ir::glsl
