// What to say where the grammar stops, and how the next parse gets past it.
#include <fmt/core.h>

#include <string>

#include "ir/read/glsl/bounds.h"
#include "ir/read/glsl/parse/parser.h"

namespace glsl_link::ir::glsl {
namespace {

constexpr std::string_view kCommonQualifiers =
    "in,out,inout,uniform,const,varying,attribute,highp,mediump,lowp,flat,shared";

// The last '{' that no '}' closes, if there is one.
Position FindOpenBrace(const TokenizedSource& source) {
  size_t closed = 0;
  for (auto token = source.tokens.rbegin(); token != source.tokens.rend(); ++token) {
    if (token->kind == TokenKind::kRightBrace) ++closed;
    if (token->kind == TokenKind::kLeftBrace && closed-- == 0) return token->position;
  }
  return {};
}

}  // namespace

// Leaves out the statement, if it is a simple one whose end is plain to see.
void Parser::RepairByOmission(size_t token) {
  const size_t begin = source_.StatementStart(token);
  if (ListHas("for,else,do,while,case,default", source_.Spelling(begin))) return;
  int depth = 0;
  size_t end = begin;
  for (; source_.tokens[end].kind != TokenKind::kSemicolon; ++end) {
    const TokenKind kind = source_.tokens[end].kind;
    depth += kind == TokenKind::kLeftParen ? 1 : kind == TokenKind::kRightParen ? -1 : 0;
    if (depth < 0 || kind == TokenKind::kLeftBrace || kind == TokenKind::kRightBrace ||
        kind == TokenKind::kEnd)
      return;
  }
  const bool is_after_repairs = recovery_.repairs.empty() || recovery_.repairs.back().end <= begin;
  if (is_after_repairs && source_.Spelling(end + 1) != "else")
    recovery_.repairs.push_back({begin, end + 1});
}

// The first of two names in a row, at or just before `token`, if nothing of that name is declared.
std::optional<size_t> Parser::FindUnknownType(size_t token) {
  for (const size_t number : last_plain_names_) {
    if (number == 0 || number < token || source_.tokens[number].kind != TokenKind::kIdentifier)
      continue;
    const size_t name = number - 1;
    // After a type, the name is one that is being declared.
    const bool may_be_type = name == 0 || source_.tokens[name - 1].kind != TokenKind::kIdentifier ||
                             ListHas(kCommonQualifiers, source_.Spelling(name - 1));
    const bool on_one_line =
        source_.tokens[name].position.line == source_.tokens[number].position.line;
    if (may_be_type && on_one_line &&
        symbolTable.find(glslang::TString(source_.Spelling(name))) == nullptr)
      return name;
  }
  return std::nullopt;
}

// Returns whether the fault is a ';' left out at the end of a line.
bool Parser::ReportMissingSemicolon(size_t token, std::string_view expected) {
  if (token <= recovery_.reported_until || expected.find("';'") == std::string::npos) return false;
  const Token& found = source_.tokens[token];
  Position after = source_.tokens[token - 1].position;
  if (after.line == found.position.line && found.kind != TokenKind::kRightBrace) return false;
  const std::string_view last = source_.Spelling(token - 1);
  after.column += static_cast<uint32_t>(last.size());
  report_.Error("syntax", after, fmt::format("expected ';' after '{}'", last));
  return true;
}

void Parser::ReportUnexpected(size_t token, std::string_view expected) {
  const Token& found = source_.tokens[token];
  const std::string_view spelling = source_.Spelling(token);
  const bool follows_word = token > 0 && source_.tokens[token - 1].kind == TokenKind::kIdentifier;
  const bool is_keyword = found.kind == TokenKind::kIdentifier && !words_[found.word].is_plain;
  std::string text;
  if (found.kind == TokenKind::kEnd) {
    if (const Position brace = FindOpenBrace(source_)) {
      report_.Error("syntax", found.position, "expected '}' before the end of the file")
          .AddNote(brace, "this '{' is still open");
      return;
    }
    text = expected.empty() ? "did not expect the end of the file here"
                            : fmt::format("expected {} before the end of the file", expected);
  } else if (is_keyword && follows_word && ListHas("=,;,(,[,)", source_.Spelling(token + 1))) {
    text = fmt::format("'{}' is a keyword in {}, and cannot be a name", spelling,
                       Name(source_.language.version));
  } else if (spelling == ")" && expected == "'('" && token > 1 &&
             source_.Spelling(token - 2) == "(") {
    text = fmt::format("GLSL has no casts; write '{}(value)'", source_.Spelling(token - 1));
  } else {
    text = expected.empty() ? fmt::format("did not expect '{}' here", spelling)
                            : fmt::format("expected {} before '{}'", expected, spelling);
  }
  report_.Error("syntax", found.position, std::move(text));
}

void Parser::ParserError(const char* message) {
  const size_t token = TokenAt({});
  if (std::string_view(message) == "memory exhausted") {
    return report_.Exceeded(PositionAt({}), "nesting, in the parser's stack entries,",
                            kMaxParserStack);
  }
  const bool follows_unknown_type = faulty_statement_ == token - 1 && token > 0 &&
                                    source_.tokens[token].kind == TokenKind::kIdentifier;
  const std::string expected = ExpectedTokens(message);
  bool lacks_semicolon = false;
  if (at_reserved_word_ || follows_unknown_type) {
    // It has been reported.
  } else if (const std::optional<size_t> type = FindUnknownType(token)) {
    ReportUnknownType(*type);
  } else if (ReportMissingSemicolon(token, expected)) {
    lacks_semicolon = true;
  } else if (last_plain_names_[1] != token + 1 || !ReportLaterKeyword(token)) {
    ReportUnexpected(token, expected);
  }
  if (lacks_semicolon) {
    recovery_.repairs.push_back({token, token});
  } else {
    RepairByOmission(token);
  }
  recovery_.reported_until = token;
}

}  // namespace glsl_link::ir::glsl
