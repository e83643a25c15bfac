// Turns what glslang's parser complains of into diagnostics, each fault once.
#include <fmt/core.h>

#include <algorithm>
#include <cstdarg>
#include <cstdio>

#include "ir/edit_distance.h"
#include "ir/read/glsl/bounds.h"
#include "ir/read/glsl/built_in_lookup.h"
#include "ir/read/glsl/describe.h"
#include "ir/read/glsl/extensions.h"
#include "ir/read/glsl/parser.h"

namespace glsl_link::ir::glsl {
namespace {

using namespace glslang;

constexpr size_t kMostCandidates = 6;

// The link rules check these, across files too, and show both declarations.
constexpr std::string_view kLeftToLinker =
    "overlapping use of location,fragment outputs sharing the same location*,"
    "atomic counters sharing the same offset:,overlapping offsets at";

constexpr std::string_view kCommonQualifiers =
    "in,out,inout,uniform,const,varying,attribute,highp,mediump,lowp,flat,shared";

constexpr std::string_view kCommonTypes[] = {
    "void", "bool",  "int",       "uint",        "float",   "double", "vec2",  "vec3",
    "vec4", "ivec2", "ivec3",     "ivec4",       "uvec2",   "uvec3",  "uvec4", "mat2",
    "mat3", "mat4",  "sampler2D", "samplerCube", "uniform", "return"};

std::string FormatDetail(const char* format, va_list arguments) {
  char detail[2048];
  std::vsnprintf(detail, sizeof(detail), format, arguments);
  return detail;
}

std::string SignatureText(const TFunction& function) {
  std::string parameters;
  for (int index = 0; index < function.getParamCount(); ++index) {
    parameters += fmt::format("{}{}", index == 0 ? "" : ", ", FullTypeName(*function[index].type));
  }
  return fmt::format("{}({})", View(function.getName()), parameters);
}

// Where else a built-in exists: "in a vertex shader", "in GLSL 3.30". Empty if nowhere.
std::string WhereMissing(std::string_view name, const Language& language) {
  std::string where;
  for (const BuiltInSymbol& symbol : SymbolsNamed(name)) {
    if (symbol.kind != BuiltInSymbol::kFunction && symbol.kind != BuiltInSymbol::kVariable)
      continue;
    if ((symbol.flavors & FlavorBit(language.version, language.dialect)) != 0) {
      return fmt::format("a {} shader", ir::Name(language.stage));
    }
    const bool in_other_dialect =
        (symbol.flavors & FlavorBit(language.version, OtherDialect(language.dialect))) != 0;
    if (where.empty() || in_other_dialect)
      where = in_other_dialect ? "this dialect" : Name(language.version);
  }
  return where;
}

}  // namespace

size_t Parser::TokenAt(const Location& location) const {
  return location.column > 0 ? TokenOf(location) : std::max<size_t>(next_token_, 1) - 1;
}

Position Parser::PositionAt(const Location& location) const {
  return directive_ != nullptr ? directive_->position : source_.tokens[TokenAt(location)].position;
}

void Parser::Distrust(size_t token) { words_[source_.tokens[token].word].is_distrusted = true; }

// A faulty expression gets a made-up type, so what glslang then says of its statement is noise.
bool Parser::IsFollowOn(size_t token) {
  const size_t start = source_.StatementStart(token);
  if (std::exchange(faulty_statement_, start) == start) return true;
  return std::any_of(&source_.tokens[start], &source_.tokens[std::max(token, TokenAt({}))] + 1,
                     [&](const Token& other) {
                       return other.kind == TokenKind::kIdentifier &&
                              words_[other.word].is_distrusted;
                     });
}

std::string Parser::NearMiss(std::string_view name, bool is_type) {
  std::vector<std::string_view> candidates;
  for (uint32_t word = 1; word < source_.words.size(); ++word) {
    if (words_[word].name.empty() || words_[word].is_distrusted) continue;
    const TString other(words_[word].name);
    const TSymbol* symbol = symbolTable.find(other);
    const TVariable* variable = symbol != nullptr ? symbol->getAsVariable() : nullptr;
    if (symbol != nullptr && is_type == (variable != nullptr && variable->isUserType()))
      candidates.push_back(words_[word].name);
  }
  if (is_type)
    candidates.insert(candidates.end(), std::begin(kCommonTypes), std::end(kCommonTypes));
  for (const Signature& function : collector_.declarations.functions) {
    if (!is_type) candidates.push_back(function.name);
  }
  for (const BuiltInName& built_in : kBuiltInNames) {
    if (!is_type && symbols_.HasBuiltIn(NameOf(built_in))) candidates.push_back(NameOf(built_in));
  }
  std::string_view nearest;
  size_t least = TooFarFrom(name);
  for (const std::string_view candidate : candidates) {
    if (candidate.size() >= name.size() + least || name.size() >= candidate.size() + least)
      continue;
    if (const size_t distance = EditDistance(name, candidate);
        distance < least && candidate != name) {
      nearest = candidate;
      least = distance;
    }
  }
  return nearest.empty() ? "" : fmt::format("; did you mean '{}'?", nearest);
}

void Parser::ReportUnknownType(size_t token) {
  const std::string_view name = source_.Spelling(token);
  report_.Error("undeclared", source_.tokens[token].position,
                fmt::format("unknown type name '{}'{}", name, NearMiss(name, true)));
}

void Parser::ReportUndeclared(size_t token, std::string_view name) {
  faulty_statement_ = source_.StatementStart(token);
  if (words_[source_.tokens[token].word].is_distrusted) return;
  Distrust(token);
  if (source_.tokens[token + 1].kind == TokenKind::kIdentifier && token == faulty_statement_)
    return ReportUnknownType(token);
  const std::string where = WhereMissing(name, source_.language);
  const std::string_view renamed = name == "gl_VertexID"     ? "; it is 'gl_VertexIndex' there"
                                   : name == "gl_InstanceID" ? "; see 'gl_InstanceIndex'"
                                                             : "";
  report_.Error("undeclared", source_.tokens[token].position,
                where.empty() ? fmt::format("use of undeclared identifier '{}'{}", name,
                                            NearMiss(name, false))
                              : fmt::format("'{}' is not available in {}{}", name, where,
                                            where == "this dialect" ? renamed : ""));
}

void Parser::ReportBadCall(size_t close, bool is_ambiguous) {
  const size_t token = source_.CalleeBefore(close);
  TVector<const TFunction*> candidates;
  bool built_in = false;
  symbolTable.findFunctionNameList(call_->getMangledName(), candidates, built_in);
  if (candidates.empty()) return ReportUndeclared(token, View(call_->getName()));
  if (IsFollowOn(close)) return;

  Diagnostic& error = report_.Error(
      "call", source_.tokens[token].position,
      is_ambiguous ? fmt::format("the call to '{}' is ambiguous", SignatureText(*call_))
                   : fmt::format("no matching function for call to '{}'", SignatureText(*call_)));
  // The nearest candidates have the same count of parameters, and the most of the same types.
  const auto distance = [&](const TFunction* candidate) {
    int count = 100 * std::abs(candidate->getParamCount() - call_->getParamCount());
    for (int index = 0; index < std::min(candidate->getParamCount(), call_->getParamCount());
         ++index) {
      const TType& parameter = *(*candidate)[index].type;
      count += parameter == *(*call_)[index].type                                 ? 0
               : parameter.getBasicType() == (*call_)[index].type->getBasicType() ? 2
                                                                                  : 3;
    }
    return count;
  };
  std::ranges::stable_sort(candidates, {}, distance);
  candidates.resize(std::min(candidates.size(), built_in ? kMostCandidates / 2 : kMostCandidates));
  for (const TFunction* candidate : candidates) {
    error.AddNote(built_in ? Position{} : collector_.PositionOf(*candidate),
                  fmt::format("candidate: '{}'", SignatureText(*candidate)));
  }
}

bool Parser::IsAllowed(const Complaint& complaint) const {
  const bool asks_for_version = complaint.reason.starts_with("not supported for this version") ||
                                complaint.reason.starts_with("not supported with this profile");
  if (asks_for_version) return IsBackported(complaint.subject);
  if (version == 110 && complaint.reason.starts_with("cannot nest a structure")) return true;
  // The link may size these, from another file of the stage, or else says why it cannot.
  if (indexed_ != nullptr && complaint.detail.ends_with("before being indexed with a variable")) {
    return indexed_->getQualifier().storage == EvqBuffer ||
           (language == EShLangTessControl && isIoResizeArray(indexed_->getType()));
  }
  return ListHas(kLeftToLinker, complaint.reason);
}

void Parser::error(const Location& location, const char* reason, const char* subject,
                   const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const std::string detail = FormatDetail(format, arguments);
  va_end(arguments);
  const Complaint complaint{reason, subject, detail};
  if (IsAllowed(complaint) || report_.stopped()) return;

  const size_t token = TokenAt(location);
  const bool is_ambiguous = complaint.reason.starts_with("ambiguous");
  if (complaint.reason == "undeclared identifier") return ReportUndeclared(token, subject);
  if (call_ != nullptr &&
      (is_ambiguous || complaint.reason.starts_with("no matching overloaded"))) {
    return ReportBadCall(token, is_ambiguous);
  }
  if (report_.failed() && directive_ == nullptr && IsFollowOn(token)) return;
  if (!recovery_.repairs.empty() && complaint.reason.starts_with("function does not return"))
    return;
  // glslang takes a function's second definition to return nothing.
  if (complaint.reason.starts_with("void function cannot") &&
      last_function_->getType().getBasicType() != EbtVoid)
    return;
  faulty_statement_ = source_.StatementStart(token);

  Wording wording = Reword(complaint, Name(source_.language.version));
  const Position position = wording.rule == "redefinition"
                                ? source_.tokens[source_.CalleeBefore(token)].position
                                : PositionAt(location);
  // glslang declares the name all the same, which breaks the built-in block that has it.
  const bool is_fatal = complaint.reason.starts_with("identifiers starting with");
  Diagnostic& diagnostic = is_fatal
                               ? report_.Fatal(wording.rule, position, std::move(wording.text))
                               : report_.Error(wording.rule, position, std::move(wording.text));
  if (wording.rule != "redefinition") return;
  if (const Position earlier = collector_.EarlierDeclaration(symbolTable.find(subject), subject)) {
    diagnostic.AddNote(earlier, "previous definition is here");
  }
}

void Parser::warn(const Location& location, const char* reason, const char* subject,
                  const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const std::string detail = FormatDetail(format, arguments);
  va_end(arguments);
  Wording wording = Reword({reason, subject, detail}, Name(source_.language.version));
  report_.Warning(wording.rule, PositionAt(location), std::move(wording.text));
}

void Parser::ReportUnavailable(const Directive& directive) {
  const std::string_view name = directive.words[0];
  const std::string_view feature = RefusedFeature(name);
  std::string text =
      !feature.empty()     ? fmt::format("{} ({}) are not supported", feature, name)
      : !IsExtension(name) ? fmt::format("extension '{}' is not supported", name)
      : options_.limits.Supports(name)
          ? fmt::format("extension '{}' is not available in {}", name,
                        Name(source_.language.version))
          : fmt::format("extension '{}' is not among those of the device limits", name);
  const std::string_view rule = feature.empty() ? "extension" : "unsupported";
  if (directive.words[1] == "require") {
    report_.Fatal(rule, directive.position, std::move(text));
  } else {
    report_.Warning(rule, directive.position, std::move(text));
  }
}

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
    if (may_be_type && on_one_line && symbolTable.find(TString(source_.Spelling(name))) == nullptr)
      return name;
  }
  return std::nullopt;
}

// Returns whether the fault is a ';' left out at the end of a line.
bool Parser::ReportSyntaxError(size_t token, const std::string& expected) {
  const Token& found = source_.tokens[token];
  if (const std::optional<size_t> type = FindUnknownType(token)) {
    ReportUnknownType(*type);
    return false;
  }
  if (token > recovery_.reported_until && expected.find("';'") != std::string::npos) {
    Position after = source_.tokens[token - 1].position;
    if (after.line != found.position.line || found.kind == TokenKind::kRightBrace) {
      after.column += static_cast<uint32_t>(source_.Spelling(token - 1).size());
      report_.Error("syntax", after,
                    fmt::format("expected ';' after '{}'", source_.Spelling(token - 1)));
      return true;
    }
  }
  const std::string what = found.kind == TokenKind::kEnd
                               ? "the end of the file"
                               : fmt::format("'{}'", source_.Spelling(token));
  report_.Error("syntax", found.position,
                expected.empty() ? fmt::format("did not expect {} here", what)
                                 : fmt::format("expected {} before {}", expected, what));
  return false;
}

void Parser::ParserError(const char* message) {
  const size_t token = TokenAt({});
  if (std::string_view(message) == "memory exhausted") {
    return report_.Exceeded(PositionAt({}), "nesting, in the parser's stack entries,",
                            kMaxParserStack);
  }
  const bool follows_unknown_type = faulty_statement_ == token - 1 && token > 0 &&
                                    source_.tokens[token].kind == TokenKind::kIdentifier;
  if (!at_reserved_word_ && !follows_unknown_type &&
      ReportSyntaxError(token, ExpectedTokens(message))) {
    recovery_.repairs.push_back({token, token});
  } else {
    RepairByOmission(token);
  }
  recovery_.reported_until = token;
}

}  // namespace glsl_link::ir::glsl
