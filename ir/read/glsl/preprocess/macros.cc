#include "ir/read/glsl/preprocess/macros.h"

#include <fmt/core.h>

#include <algorithm>
#include <string>

#include "ir/read/glsl/bounds.h"
#include "ir/read/glsl/preprocess/lexer.h"

namespace glsl_link::ir::glsl {
namespace {

bool IsSameToken(const Token& left, const Token& right) {
  return left.kind == right.kind && left.word == right.word;
}

}  // namespace

Macros::Slot& Macros::SlotOf(const Token& name) {
  if (name.word >= slots_.size()) slots_.resize(size_t{name.word} * 2 + 128);
  return slots_[name.word];
}

Macros::Definition* Macros::Find(const Token& name) {
  Slot& slot = SlotOf(name);
  if (slot.asked) return slot.definition;
  slot.asked = true;
  if (const std::optional<int64_t> value = source_.Predefined(name)) {
    const std::string_view spelling = words_[name.word];
    slot.definition = &definitions_.emplace_back(
        Definition{.body = {MakeNumber(*value, {})},
                   .is_dynamic = spelling == "__LINE__" || spelling == "__FILE__"});
  }
  return slot.definition;
}

Token Macros::MakeNumber(int64_t value, Position position) {
  return {.kind = TokenKind::kNumber,
          .word = words_.Intern(words_.Keep(std::to_string(value))),
          .position = position};
}

bool Macros::ReadParameters(std::span<const Token>& line, Definition& definition) {
  definition.takes_arguments = true;
  size_t next = 1;
  const auto at = [&](TokenKind kind) { return next < line.size() && line[next].kind == kind; };
  bool more = !at(TokenKind::kRightParen);
  while (more && at(TokenKind::kIdentifier)) {
    if (std::ranges::count(definition.parameters, line[next].word) > 0) {
      report_.Error("macro", line[next].position,
                    fmt::format("duplicate macro parameter '{}'", words_[line[next].word]));
    }
    definition.parameters.push_back(line[next++].word);
    if (definition.parameters.size() > kMaxPreprocessorDepth) {
      report_.Exceeded(definition.position, "the number of macro parameters",
                       kMaxPreprocessorDepth);
      return false;
    }
    more = at(TokenKind::kComma);
    if (more) ++next;
  }
  if (more || !at(TokenKind::kRightParen)) {
    report_.Error(
        "macro", line[std::min(next, line.size() - 1)].position,
        more ? "expected a parameter's name" : "expected ')' after the macro's parameters");
    return false;
  }
  line = line.subspan(next + 1);
  return true;
}

void Macros::Define(std::span<const Token> line) {
  const Token& name = line.front();
  Definition definition{.position = name.position};
  line = line.subspan(1);
  if (!line.empty() && line[0].kind == TokenKind::kLeftParen && !line[0].follows_space &&
      !ReadParameters(line, definition)) {
    return;
  }
  if (!line.empty() &&
      (line.front().kind == TokenKind::kPaste || line.back().kind == TokenKind::kPaste)) {
    report_.Error("macro", name.position, "'##' cannot stand at either end of a macro");
    return;
  }
  definition.body.assign(line.begin(), line.end());
  const Definition* earlier = Find(name);
  if (earlier == nullptr) {
    SlotOf(name).definition = &definitions_.emplace_back(std::move(definition));
  } else if (earlier->takes_arguments != definition.takes_arguments ||
             earlier->parameters != definition.parameters ||
             !std::ranges::equal(earlier->body, definition.body, IsSameToken)) {
    Diagnostic& error = report_.Error("macro", name.position,
                                      fmt::format("macro '{}' is redefined", words_[name.word]));
    if (earlier->position) error.AddNote(earlier->position, "previous definition is here");
  }
}

void Macros::Undefine(const Token& name) { SlotOf(name) = {.asked = true}; }

Token Macros::NextUnexpanded() {
  while (!pending_.empty()) {
    Token token = pending_.back();
    pending_.pop_back();
    if (token.kind == TokenKind::kEndOfMacro) {
      expansions_.back()->expanding = false;
      expansions_.pop_back();
      continue;
    }
    if (token.kind == TokenKind::kIdentifier) {
      const Definition* definition = SlotOf(token).definition;
      token.never_expands |= definition != nullptr && definition->expanding;
    }
    return token;
  }
  return source_.NextInFile();
}

void Macros::PushBack(std::span<const Token> tokens) {
  pending_.insert(pending_.end(), tokens.rbegin(), tokens.rend());
}

Token Macros::Next() {
  while (true) {
    const Token token = NextUnexpanded();
    if (token.kind != TokenKind::kIdentifier || token.never_expands) return token;
    Definition* definition = Find(token);
    if (definition == nullptr || report_.stopped()) return token;
    if (definition->is_dynamic)
      return MakeNumber(source_.Predefined(token).value_or(0), token.position);
    if (!Expand(token, *definition)) return token;
  }
}

bool Macros::Spend(const Token& name, size_t tokens) {
  tokens_made_ += tokens;
  if (tokens_made_ <= kMaxExpansionTokens) return true;
  report_.Exceeded(name.position, "macro expansion, in tokens,", kMaxExpansionTokens);
  return false;
}

// False if the name is not followed by the arguments that it takes.
bool Macros::Expand(const Token& name, Definition& definition) {
  std::optional<std::vector<Tokens>> arguments(std::in_place);
  if (definition.takes_arguments) {
    const Token next = NextUnexpanded();
    if (next.kind != TokenKind::kLeftParen) {
      pending_.push_back(next);
      return false;
    }
    arguments = ReadArguments(name, definition);
    if (!arguments) return true;
  }
  const Tokens replacement = Substitute(name, definition, *arguments);
  definition.expanding = true;
  expansions_.push_back(&definition);
  pending_.push_back({.kind = TokenKind::kEndOfMacro});
  PushBack(replacement);
  return true;
}

std::optional<std::vector<Macros::Tokens>> Macros::ReadArguments(const Token& name,
                                                                 const Definition& definition) {
  std::vector<Tokens> arguments(1);
  size_t depth = 0;
  for (Token token = NextUnexpanded(); depth > 0 || token.kind != TokenKind::kRightParen;
       token = NextUnexpanded()) {
    if (token.kind == TokenKind::kEnd || !Spend(name, 1)) {
      pending_.push_back(token);
      report_.Fatal(
          "macro", name.position,
          fmt::format("expected ')' after the arguments of macro '{}'", words_[name.word]));
      return std::nullopt;
    }
    if (token.kind == TokenKind::kLeftParen) ++depth;
    if (token.kind == TokenKind::kRightParen) --depth;
    if (token.kind == TokenKind::kComma && depth == 0) {
      arguments.emplace_back();
    } else {
      arguments.back().push_back(token);
    }
  }
  if (definition.parameters.empty() && arguments.size() == 1 && arguments[0].empty())
    arguments.clear();
  if (arguments.size() == definition.parameters.size()) return arguments;
  report_
      .Error("macro", name.position,
             fmt::format("macro '{}' takes {} argument{}, not {}", words_[name.word],
                         definition.parameters.size(), definition.parameters.size() == 1 ? "" : "s",
                         arguments.size()))
      .AddNote(definition.position, "macro defined here");
  return std::nullopt;
}

Macros::Tokens Macros::ExpandArgument(const Token& name, const Tokens& argument) {
  if (depth_ == kMaxPreprocessorDepth) {
    report_.Exceeded(name.position, "the nesting of macro arguments", kMaxPreprocessorDepth);
    return {};
  }
  ++depth_;
  pending_.emplace_back();
  PushBack(argument);
  Tokens expanded;
  expanded.reserve(argument.size());
  for (Token token = Next(); token.kind != TokenKind::kEnd; token = Next())
    expanded.push_back(token);
  --depth_;
  return expanded;
}

Macros::Tokens Macros::Substitute(const Token& name, const Definition& definition,
                                  std::span<const Tokens> arguments) {
  const Tokens& body = definition.body;
  std::vector<std::optional<Tokens>> expanded(arguments.size());
  Tokens result;
  result.reserve(body.size());
  bool has_left_operand = false;  // An empty argument leaves '##' nothing to paste to.
  for (size_t index = 0; index < body.size(); ++index) {
    if (body[index].kind == TokenKind::kPaste) continue;
    const bool pasted_left = index > 0 && body[index - 1].kind == TokenKind::kPaste;
    const bool pasted_right = index + 1 < body.size() && body[index + 1].kind == TokenKind::kPaste;
    Token own = body[index];
    own.position = name.position;
    std::span<const Token> piece(&own, 1);
    const size_t parameter =
        std::ranges::find(definition.parameters, own.word) - definition.parameters.begin();
    if (parameter < arguments.size() && (pasted_left || pasted_right)) {
      piece = arguments[parameter];
    } else if (parameter < arguments.size()) {
      if (!expanded[parameter]) expanded[parameter] = ExpandArgument(name, arguments[parameter]);
      piece = *expanded[parameter];
    }
    if (!Spend(name, piece.size() + 1)) return {};
    const bool pastes = pasted_left && has_left_operand && !piece.empty();
    has_left_operand = !piece.empty() || (pasted_left && has_left_operand);
    if (pastes) Paste(result.back(), piece.front());
    result.insert(result.end(), piece.begin() + (pastes ? 1 : 0), piece.end());
  }
  return result;
}

void Macros::Paste(Token& left, const Token& right) {
  const std::string joined = fmt::format("{}{}", words_.Spelling(left), words_.Spelling(right));
  if (joined.size() > kMaxTokenBytes) {
    report_.Exceeded(left.position, "the length of a token", kMaxTokenBytes);
  }
  if (!Spend(left, joined.size()) || report_.stopped()) return;
  Lexer lexer(words_.Keep(joined), nullptr, words_);
  const Token token = lexer.Next();
  if (token.kind > TokenKind::kNumber || lexer.Next().kind != TokenKind::kEnd) {
    report_.Error("macro", left.position,
                  fmt::format("pasting gives '{}', which is not a token", joined));
    return;
  }
  left = {.kind = token.kind, .word = token.word, .position = left.position};
}

Token Macros::EvaluateDefined(const Token& keyword) {
  Token name = NextUnexpanded();
  Token last = name;
  const bool parenthesized = name.kind == TokenKind::kLeftParen;
  if (parenthesized) name = last = NextUnexpanded();
  if (parenthesized && name.kind == TokenKind::kIdentifier) last = NextUnexpanded();
  if (name.kind == TokenKind::kIdentifier &&
      (!parenthesized || last.kind == TokenKind::kRightParen)) {
    return MakeNumber(IsDefined(name) ? 1 : 0, keyword.position);
  }
  pending_.push_back(last);
  report_.Fatal("directive", keyword.position, "expected 'defined NAME' or 'defined(NAME)'");
  return keyword;
}

std::vector<Token> Macros::ExpandLine(std::span<const Token> line) {
  pending_.emplace_back();
  PushBack(line);
  Tokens expanded;
  expanded.reserve(line.size());
  for (Token token = Next(); token.kind != TokenKind::kEnd; token = Next()) {
    expanded.push_back(words_[token.word] == "defined" ? EvaluateDefined(token) : token);
  }
  return expanded;
}

}  // namespace glsl_link::ir::glsl
