// Turns what glslang's parser complains of into diagnostics, each fault once.
#include <fmt/core.h>

#include <algorithm>
#include <cstdarg>
#include <cstdio>

#include "ir/edit_distance.h"
#include "ir/read/glsl/built_ins/lookup.h"
#include "ir/read/glsl/declare/describe.h"
#include "ir/read/glsl/parse/parser.h"

namespace glsl_link::ir::glsl {
namespace {

using namespace glslang;

constexpr size_t kMostCandidates = 6;

// The link rules check these, across files too, and show both declarations.
constexpr std::string_view kLeftToLinker =
    "overlapping use of location,fragment outputs sharing the same location*,"
    "atomic counters sharing the same offset:,overlapping offsets at";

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

// What lacks a built-in: "a vertex shader", "GLSL 3.30". Empty if it is no built-in.
std::string WhereMissing(std::string_view name, const Language& language) {
  std::string where;
  for (const BuiltInSymbol& symbol : SymbolsNamed(name)) {
    if (symbol.kind != BuiltInSymbol::kFunction && symbol.kind != BuiltInSymbol::kVariable)
      continue;
    const uint64_t flavor = FlavorBit(language.version, language.dialect);
    if (IsIn(symbol, flavor, language.stage)) return Name(language.version);
    if ((symbol.flavors & flavor) != 0) {
      return fmt::format("a {} shader", ir::Name(language.stage));
    }
    const bool in_other_dialect =
        (symbol.flavors & FlavorBit(language.version, OtherDialect(language.dialect))) != 0;
    if (where.empty() || in_other_dialect)
      where = in_other_dialect ? "this dialect" : Name(language.version);
  }
  return where;
}

// Where a type's name comes before the same name, at file scope.
Position FindLaterDeclaration(const TokenizedSource& source, size_t use) {
  int depth = 0;
  for (size_t index = 0; index < source.tokens.size(); ++index) {
    const Token& token = source.tokens[index];
    if (token.kind == TokenKind::kLeftBrace || token.kind == TokenKind::kLeftParen) ++depth;
    if (token.kind == TokenKind::kRightBrace || token.kind == TokenKind::kRightParen) --depth;
    if (depth == 0 && index > use && token.word == source.tokens[use].word &&
        source.tokens[index - 1].kind == TokenKind::kIdentifier) {
      return token.position;
    }
  }
  return {};
}

// The nearest overloads have the same count of parameters, and the most of the same types.
int Distance(const TFunction& call, const TFunction& candidate) {
  int distance = 100 * std::abs(candidate.getParamCount() - call.getParamCount());
  for (int index = 0; index < std::min(candidate.getParamCount(), call.getParamCount()); ++index) {
    const TType& parameter = *candidate[index].type;
    const TType& argument = *call[index].type;
    if (parameter == argument) continue;
    distance += parameter.getBasicType() == argument.getBasicType() ? 2 : 3;
    if (parameter.getBasicType() != EbtSampler || argument.getBasicType() != EbtSampler) continue;
    const TSampler& one = parameter.getSampler();
    const TSampler& other = argument.getSampler();
    distance += 3 + (one.type != other.type) + (one.dim != other.dim) +
                (one.arrayed != other.arrayed) + (one.shadow != other.shadow);
  }
  return distance;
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

// For a name that the scanner has taken for a plain one. Returns whether it is a keyword elsewhere.
bool Parser::ReportLaterKeyword(size_t token) {
  const Token& name = source_.tokens[token];
  if (name.kind != TokenKind::kIdentifier || words_[name.word].is_plain) return false;
  Wording wording = WordLaterKeyword(source_.Spelling(token), Name(source_.language.version));
  report_.Error(wording.rule, name.position, std::move(wording.text));
  return true;
}

void Parser::ReportUnknownType(size_t token) {
  if (ReportLaterKeyword(token)) return;
  const std::string_view name = source_.Spelling(token);
  report_.Error("undeclared", source_.tokens[token].position,
                fmt::format("unknown type name '{}'{}", name, NearMiss(name, true)));
}

void Parser::ReportUndeclared(size_t token, std::string_view name) {
  faulty_statement_ = source_.StatementStart(token);
  if (name.empty() || words_[source_.tokens[token].word].is_distrusted) return;
  Distrust(token);
  if (source_.tokens[token + 1].kind == TokenKind::kIdentifier && token == faulty_statement_)
    return ReportUnknownType(token);
  const std::string where = WhereMissing(name, source_.language);
  // Elsewhere a later keyword, such as `sample`, is more likely meant as a variable.
  const bool is_called = source_.tokens[token + 1].kind == TokenKind::kLeftParen;
  if (where.empty() && (is_called || name == "demote") && ReportLaterKeyword(token)) return;
  const Position position = source_.tokens[token].position;
  if (!where.empty()) {
    report_.Error("undeclared", position,
                  fmt::format("'{}' is not available in {}{}", name, where,
                              where.starts_with("a ") ? "" : ReplacementAdvice(name)));
  } else if (const Position later = FindLaterDeclaration(source_, token)) {
    report_.Error("undeclared", position, fmt::format("'{}' is used before it is declared", name))
        .AddNote(later, "it is declared here");
  } else {
    report_.Error("undeclared", position,
                  fmt::format("use of undeclared identifier '{}'{}", name, NearMiss(name, false)));
  }
}

void Parser::ReportBadCall(size_t close, bool is_ambiguous) {
  const size_t token = source_.CalleeBefore(close);
  TVector<const TFunction*> candidates;
  bool built_in = false;
  symbolTable.findFunctionNameList(call_->getMangledName(), candidates, built_in);
  // glslang has overloads for these rare samplers even in versions that have no other.
  std::erase_if(candidates, [](const TFunction* candidate) {
    if (candidate->getParamCount() == 0) return false;
    const TType& first = *(*candidate)[0].type;
    return first.getBasicType() == EbtSampler &&
           (first.getSampler().isYuv() || first.getSampler().type == EbtFloat16);
  });
  if (candidates.empty()) return ReportUndeclared(token, View(call_->getName()));
  if (IsFollowOn(close)) return;

  Diagnostic& error = report_.Error(
      "call", source_.tokens[token].position,
      is_ambiguous ? fmt::format("the call to '{}' is ambiguous", SignatureText(*call_))
                   : fmt::format("no matching function for call to '{}'", SignatureText(*call_)));
  std::ranges::stable_sort(
      candidates, {}, [&](const TFunction* candidate) { return Distance(*call_, *candidate); });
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
  if (IsBackported(complaint.reason)) return true;
  // The next complaint says that it is an argument.
  if (call_ != nullptr && complaint.reason.starts_with(" l-value required")) return true;
  // No parameter can have a format. See SpecializeImageParameters.
  if (complaint.reason == "image formats must match") return true;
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

  const size_t token = call_ != nullptr ? call_end_ : TokenAt(location);
  const bool is_ambiguous = complaint.reason.starts_with("ambiguous");
  if (complaint.reason == "undeclared identifier") return ReportUndeclared(token, subject);
  if (call_ != nullptr &&
      (is_ambiguous || complaint.reason.starts_with("no matching overloaded"))) {
    return ReportBadCall(token, is_ambiguous);
  }
  if (report_.failed() && directive_ == nullptr && IsFollowOn(token)) return;
  // A repair may have left out the `return`.
  if (!recovery_.repairs.empty() && complaint.reason.starts_with("function does not return"))
    return;
  // glslang takes a function's second definition to return nothing.
  if (complaint.reason.starts_with("void function cannot") &&
      last_function_->getType().getBasicType() != EbtVoid)
    return;
  ReportComplaint(token, complaint);
}

void Parser::ReportComplaint(size_t token, Complaint complaint) {
  faulty_statement_ = source_.StatementStart(token);
  // glslang places a call at its ')'.
  if (const size_t name = source_.CalleeBefore(token);
      source_.tokens[name].kind == TokenKind::kIdentifier) {
    token = name;
  }
  if (complaint.subject == "sampler/image") complaint.subject = source_.Spelling(token);
  // It goes on to call a block's name undeclared.
  if (complaint.reason.starts_with("cannot be used (maybe an instance")) Distrust(token);

  Wording wording = Reword(complaint, Name(source_.language.version));
  const Position position =
      directive_ != nullptr ? directive_->position : source_.tokens[token].position;
  // glslang declares the name all the same, which breaks the built-in block that has it.
  const bool is_fatal = complaint.reason.starts_with("identifiers starting with");
  Diagnostic& diagnostic = is_fatal
                               ? report_.Fatal(wording.rule, position, std::move(wording.text))
                               : report_.Error(wording.rule, position, std::move(wording.text));
  if (wording.rule != "redefinition") return;
  const TSymbol* symbol = symbolTable.find(TString(complaint.subject));
  if (const Position earlier = collector_.EarlierDeclaration(symbol, complaint.subject))
    diagnostic.AddNote(earlier, "previous definition is here");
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

}  // namespace glsl_link::ir::glsl
