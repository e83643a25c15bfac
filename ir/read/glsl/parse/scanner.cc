#include "ir/read/glsl/parse/scanner.h"

#include <fmt/core.h>
#include <glslang/MachineIndependent/attribute.h>
#include <glslang/MachineIndependent/glslang_tab.cpp.h>

#include <utility>

#include "ir/read/glsl/bounds.h"
#include "ir/read/glsl/parse/parser.h"
#include "ir/read/glsl/parse/pool.h"
#include "ir/read/glsl/preprocess/numbers.h"
#include "ir/read/glsl/repair/folding.h"

// glslang's headers only declare this.
class glslang::TParserToken {
 public:
  explicit TParserToken(YYSTYPE& value) : sType(value) {}
  YYSTYPE& sType;
};

namespace glsl_link::ir::glsl {
namespace {

constexpr int kGrammarTokens[] = {
#define X(kind, spelling, token) token,
    GLSL_LINK_PUNCTUATION(X)
#undef X
};

// In the order of Number::Type.
constexpr int kNumberTokens[] = {INTCONSTANT,    UINTCONSTANT,    INT16CONSTANT,
                                 UINT16CONSTANT, INT64CONSTANT,   UINT64CONSTANT,
                                 FLOATCONSTANT,  FLOAT16CONSTANT, DOUBLECONSTANT};

glslang::TString* Unquote(std::string_view literal) {
  constexpr std::string_view kLetters = "abfnrtv";
  constexpr std::string_view kMeanings = "\a\b\f\n\r\t\v";
  glslang::TString* text = NewPoolString("");
  for (size_t index = 1; index + 1 < literal.size(); ++index) {
    const bool escaped = literal[index] == '\\';
    const size_t letter = escaped ? kLetters.find(literal[++index]) : std::string_view::npos;
    text->push_back(letter != std::string_view::npos ? kMeanings[letter] : literal[index]);
  }
  return text;
}

}  // namespace

int Scanner::Identifier(YYSTYPE& value, std::string_view name, bool& is_plain) {
  char text[kMaxTokenBytes + 1];
  text[name.copy(text, kMaxTokenBytes)] = '\0';
  glslang::TParserToken result(value);
  parserToken = &result;
  tokenText = text;
  loc = value.lex.loc;
  keyword = 0;
  value.lex.symbol = nullptr;
  const int token = is_plain ? identifierOrType() : tokenizeIdentifier();
  is_plain = keyword == 0 && token != 0;
  parserToken = nullptr;
  tokenText = nullptr;
  field = false;
  return token;
}

// Keeps the state by which glslang tells a type's name from a name that is being declared.
int Scanner::Punctuation(int token) {
  if (token == SEMICOLON || token == COMMA || token == EQUAL || token == LEFT_PAREN ||
      token == RIGHT_PAREN) {
    afterType = false;
  }
  if (token == SEMICOLON || token == LEFT_BRACE) afterBuffer = false;
  if (token == LEFT_BRACE) afterStruct = false;
  if (token == DOT) field = true;
  return token;
}

int Parser::LexIdentifier(YYSTYPE& value, const Token& token) {
  Word& word = words_[token.word];
  if (word.name == "unsigned" && IsBackported("integer operations") &&
      source_.Spelling(next_token_) == "int") {
    ++next_token_;
    return UINT;
  }
  const int own_version =
      std::exchange(version, isEsProfile() ? version : std::max(version, word.donor));
  const int result = scanner_.Identifier(value, word.name, word.is_plain);
  version = own_version;
  if (value.lex.symbol != nullptr) size_limits_.CountUse(token.position, *value.lex.symbol);
  // glslang would give a size of 1 (GLSL 7.1.6).
  if (word.name == "gl_WorkGroupSize" && value.lex.symbol != nullptr &&
      !intermediate.isLocalSizeSet() && !intermediate.isLocalSizeSpecialized()) {
    error(value.lex.loc, "can't read from gl_WorkGroupSize", "", "");
  }
  switch (result) {
    case YYEOF:
      at_reserved_word_ = true;
      return YYUNDEF;
    case IDENTIFIER:
      last_plain_names_[0] = std::exchange(last_plain_names_[1], next_token_);
      break;
    case PRECISION:
      if (symbolTable.atGlobalLevel()) collector_.NotePrecisionStatement(next_token_ - 1);
      break;
    case DO:  // glslang gives its body no scope of its own, unless that has braces.
      if (source_.tokens[next_token_].kind == TokenKind::kIdentifier &&
          !IsControlKeyword(source_.Spelling(next_token_))) {
        inserted_token_ = LEFT_BRACE;
        closes_body_ = true;
      }
      break;
    case SUBROUTINE:
      report_.Fatal("unsupported", token.position, "subroutines are not supported");
      break;
    case VARYING:
      if (source_.Spelling(next_token_) == "out" && IsBackported("integer operations"))
        return Lex(value);
      // Between the vertex and the fragment stage, drivers take it for an output.
      if (language != EShLangVertex && language != EShLangFragment && !isEsProfile()) return OUT;
      break;
    default:
      break;
  }
  return result;
}

int Parser::LexNumber(YYSTYPE& value, const Token& token) {
  const std::string_view spelling = source_.words[token.word];
  const Number number = ParseNumber(spelling);
  if (number.fault != nullptr) {
    report_.Error("literal", token.position,
                  fmt::format("the number '{}' {}", spelling, number.fault));
  } else if (number.has_suffix && isEsProfile() && version == 100 && !number.is_integer()) {
    report_.Error("version", token.position, "a floating-point suffix needs GLSL ES 3.00");
  }
  if (!number.is_integer()) {
    value.lex.d = number.type == Number::Type::kFloat     ? static_cast<float>(number.real)
                  : number.type == Number::Type::kFloat16 ? RoundToHalf(number.real)
                                                          : number.real;
  } else if (number.type == Number::Type::kInt64 || number.type == Number::Type::kUint64) {
    value.lex.u64 = number.integer;
  } else {
    value.lex.u = static_cast<uint32_t>(number.integer);
  }
  return kNumberTokens[static_cast<size_t>(number.type)];
}

void Parser::ApplyDirectives() {
  const std::vector<Directive>& directives = source_.directives;
  while (next_directive_ < directives.size() &&
         directives[next_directive_].next_token <= next_token_) {
    directive_ = &directives[next_directive_++];
    directive_->is_extension ? ApplyExtension(*directive_) : ApplyPragma(*directive_);
    directive_ = nullptr;
  }
}

// Returns whether a ';' is to be put here.
bool Parser::ApplyRepair() {
  report_.set_muted(next_token_ <= recovery_.reported_until);
  while (next_repair_ < recovery_.repairs.size() &&
         recovery_.repairs[next_repair_].begin == next_token_) {
    const Recovery::Repair repair = recovery_.repairs[next_repair_++];
    if (repair.begin == repair.end) return true;
    for (; next_token_ < repair.end; ++next_token_) {
      // It may have been declared here.
      const bool is_name = source_.tokens[next_token_].kind == TokenKind::kIdentifier;
      if (is_name && next_token_ > repair.begin &&
          source_.tokens[next_token_ - 1].kind == TokenKind::kIdentifier)
        Distrust(next_token_);
    }
    report_.set_muted(next_token_ <= recovery_.reported_until);
  }
  return false;
}

int Parser::LexPunctuation(const Token& token) {
  const bool is_semicolon = token.kind == TokenKind::kSemicolon;
  if (structNestingLevel == 0 && blockNestingLevel == 0) {
    size_limits_.EndMembers();
  } else if (is_semicolon || token.kind == TokenKind::kComma) {
    size_limits_.CountMember(token.position);
  }
  if (is_semicolon && blockNestingLevel == 1 && structNestingLevel == 0 &&
      source_.tokens[next_token_].kind == TokenKind::kIdentifier && block_cutter_.EndMember()) {
    size_limits_.EndMembers();
  }
  if (is_semicolon && std::exchange(closes_body_, false)) inserted_token_ = RIGHT_BRACE;
  return scanner_.Punctuation(kGrammarTokens[static_cast<size_t>(token.kind)]);
}

int Parser::Lex(YYSTYPE& value) {
  if (inserted_token_ != 0) return scanner_.Punctuation(std::exchange(inserted_token_, 0));
  if (const int token = block_cutter_.NextToken(value)) return scanner_.Punctuation(token);
  if (!recovery_.repairs.empty() && ApplyRepair()) {
    value.lex.loc = {};
    return scanner_.Punctuation(SEMICOLON);
  }
  ApplyDirectives();
  if (next_token_ == source_.tokens.size() || report_.stopped()) return YYEOF;

  const Token& token = source_.tokens[next_token_];
  const Position& line = source_.tokens[line_start_].position;
  if (token.position.line != line.line || token.position.file != line.file)
    line_start_ = next_token_;
  value.lex.loc = {.line = static_cast<int>(line_start_ + 1),
                   .column = static_cast<int>(++next_token_)};
  if (next_token_ % 64 == 0 && PoolScope::BytesInUse() > kMaxParserBytes) {
    report_.Exceeded(token.position, "the parser's memory, in bytes,", kMaxParserBytes);
  }
  const bool is_first = !std::exchange(has_given_token_, true);
  switch (token.kind) {
    case TokenKind::kIdentifier:
      return LexIdentifier(value, token);
    case TokenKind::kNumber:
      return LexNumber(value, token);
    case TokenKind::kString: {
      const char* const extensions[] = {glslang::E_GL_EXT_debug_printf,
                                        glslang::E_GL_EXT_spirv_intrinsics};
      requireExtensions(value.lex.loc, 2, extensions, "a string");
      value.lex.string = Unquote(source_.words[token.word]);
      return STRING_LITERAL;
    }
    case TokenKind::kEnd:  // The grammar needs a declaration, and a file may have none.
      return is_first ? SEMICOLON : YYEOF;
    default:
      return LexPunctuation(token);
  }
}

// The grammar's yylex.
GLSL_LINK_HOOK(int, NextToken, YYSTYPE* value, Parser& parser);
int NextToken(YYSTYPE* value, Parser& parser) { return parser.Lex(*value); }

}  // namespace glsl_link::ir::glsl
