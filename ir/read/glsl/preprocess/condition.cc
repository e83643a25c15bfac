#include "ir/read/glsl/preprocess/condition.h"

#include <fmt/core.h>

#include "ir/read/glsl/bounds.h"
#include "ir/read/glsl/preprocess/numbers.h"

namespace glsl_link::ir::glsl {
namespace {

// 0 for a token that is no binary operator.
int PrecedenceOf(TokenKind kind) {
  using enum TokenKind;
  // clang-format off
  switch (kind) {
    case kOr: return 1;
    case kAnd: return 2;
    case kBitOr: return 3;
    case kBitXor: return 4;
    case kBitAnd: return 5;
    case kEqual: case kNotEqual: return 6;
    case kLess: case kLessEqual: case kGreater: case kGreaterEqual: return 7;
    case kShiftLeft: case kShiftRight: return 8;
    case kPlus: case kMinus: return 9;
    case kStar: case kSlash: case kPercent: return 10;
    default: return 0;
  }
  // clang-format on
}

// Overflow wraps. A divisor is not 0.
int64_t ApplyOperator(TokenKind kind, int64_t left, int64_t right) {
  using enum TokenKind;
  const auto left_bits = static_cast<uint64_t>(left);
  // clang-format off
  switch (kind) {
    case kOr: return left != 0 || right != 0;
    case kAnd: return left != 0 && right != 0;
    case kBitOr: return left | right;
    case kBitXor: return left ^ right;
    case kBitAnd: return left & right;
    case kEqual: return left == right;
    case kNotEqual: return left != right;
    case kLess: return left < right;
    case kLessEqual: return left <= right;
    case kGreater: return left > right;
    case kGreaterEqual: return left >= right;
    case kShiftLeft: return left << (right & 63);
    case kShiftRight: return left >> (right & 63);
    case kPlus: return static_cast<int64_t>(left_bits + right);
    case kMinus: return static_cast<int64_t>(left_bits - right);
    case kStar: return static_cast<int64_t>(left_bits * right);
    case kSlash: return right == -1 ? static_cast<int64_t>(-left_bits) : left / right;
    default: return right == -1 ? 0 : left % right;
  }
  // clang-format on
}

}  // namespace

Token ExpressionReader::Take() {
  if (tokens_.empty()) return {.position = directive_.position};
  const Token token = tokens_.front();
  tokens_ = tokens_.subspan(1);
  return token;
}

int64_t ExpressionReader::ReadBinary(int lowest_precedence, bool counts) {
  int64_t left = ReadUnary(counts);
  while (!tokens_.empty() && PrecedenceOf(tokens_[0].kind) >= lowest_precedence &&
         !report_.stopped()) {
    const Token sign = Take();
    const bool decided = sign.kind == (left != 0 ? TokenKind::kOr : TokenKind::kAnd);
    int64_t right = ReadBinary(PrecedenceOf(sign.kind) + 1, counts && !decided);
    if (right == 0 && (sign.kind == TokenKind::kSlash || sign.kind == TokenKind::kPercent)) {
      if (counts) report_.Fatal("directive", sign.position, "division by zero");
      right = 1;
    }
    left = ApplyOperator(sign.kind, left, right);
  }
  return left;
}

int64_t ExpressionReader::ReadUnary(bool counts) {
  const Token token = Take();
  if (depth_ == kMaxPreprocessorDepth) {
    report_.Exceeded(token.position, "expression depth in a directive", kMaxPreprocessorDepth);
    return 0;
  }
  ++depth_;
  const int64_t value = ReadOperand(token, counts);
  --depth_;
  return value;
}

int64_t ExpressionReader::ReadOperand(const Token& token, bool counts) {
  switch (token.kind) {
    case TokenKind::kPlus:
    case TokenKind::kMinus:
      return ApplyOperator(token.kind, 0, ReadUnary(counts));
    case TokenKind::kTilde:
      return ~ReadUnary(counts);
    case TokenKind::kNot:
      return ReadUnary(counts) == 0 ? 1 : 0;
    case TokenKind::kLeftParen: {
      const int64_t value = ReadBinary(1, counts);
      const Token close = Take();
      if (close.kind != TokenKind::kRightParen)
        report_.Fatal("directive", close.position, "expected ')'");
      return value;
    }
    case TokenKind::kIdentifier:
      if (is_es_ && counts) {
        report_.Error(
            "directive", token.position,
            fmt::format("'{}' is not a macro, which is an error in GLSL ES", words_[token.word]));
      }
      return 0;
    case TokenKind::kNumber:
      if (const Number number = ParseNumber(words_[token.word]);
          number.is_integer() && number.fault == nullptr) {
        return static_cast<int64_t>(number.integer);
      }
      [[fallthrough]];
    default:
      report_.Fatal("directive", token.position, "expected an integer expression");
      return 0;
  }
}

}  // namespace glsl_link::ir::glsl
