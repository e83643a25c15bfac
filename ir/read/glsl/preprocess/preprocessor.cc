#include "ir/read/glsl/preprocess/preprocessor.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>
#include <utility>

#include "ir/read/glsl/bounds.h"
#include "ir/read/glsl/built_ins/extensions.h"
#include "ir/read/glsl/preprocess/condition.h"
#include "ir/read/glsl/preprocess/includes.h"
#include "ir/read/glsl/preprocess/lexer.h"
#include "ir/read/glsl/preprocess/macros.h"

namespace glsl_link::ir::glsl {
namespace {

class Preprocessor final : public Macros::Source {
 public:
  Preprocessor(const CompileOptions& options, TokenizedSource& result, Report& report)
      : options_(options),
        result_(result),
        words_(result.words),
        report_(report),
        files_(options, result.files, report),
        macros_(*this, result.words, report) {}

  void Run(const GlslSource& source);

 private:
  struct OpenFile {
    const SourceFile* file;
    Lexer lexer;
    size_t outer_groups;            // How many conditionals were open when it was included.
    SourceFile* excerpt = nullptr;  // What the last #line started, and where.
    size_t excerpt_start = 0;
    int64_t source_number = 0;  // __FILE__
  };
  struct Group {
    Position position;
    bool taken = false;  // One of its branches so far.
    bool has_else = false;
  };

  Token NextInFile() override;
  std::optional<int64_t> Predefined(const Token& name) override;

  void ChooseLanguage(const GlslSource& source, const SourceFile& file);
  void ApplyOptions();
  void Open(const SourceFile& file);
  void Close();
  void EndExcerpt();
  Lexer& lexer() { return open_.back().lexer; }
  Token Lex();
  std::span<const Token> ReadLine();
  void ExpectEnd(std::span<const Token> rest, const Token& directive);
  void Reject(const Token& token);

  void RunDirective();
  bool Holds(const Token& directive);
  bool EnterBranch(const Token& directive);
  void SkipBranches();
  void DefineOrUndefine(const Token& directive);
  void Include(const Token& directive);
  void Renumber(const Token& directive);
  void CheckVersion(const Token& directive);
  void AddExtension(const Token& directive);
  void AddPragma(const Token& directive);

  const CompileOptions& options_;
  TokenizedSource& result_;
  Words& words_;
  Report& report_;
  FileSet files_;
  Macros macros_;
  std::vector<OpenFile> open_;
  std::vector<Group> groups_;
  std::vector<const SourceFile*> included_once_;
  std::vector<Token> line_;
  bool at_line_start_ = true;
  bool expects_version_ = false;
};

void Preprocessor::ChooseLanguage(const GlslSource& source, const SourceFile& file) {
  const std::optional<Version> version = ScanVersion(file.text);
  expects_version_ = version.has_value();
  result_.language = {version.value_or(options_.default_version.value_or(Version{110})),
                      options_.dialect, source.stage};
  if (file.text.find_first_not_of(" \t\n") == std::string::npos) {
    report_.Fatal("empty-file", {&file}, "the file is empty");
  }
}

void Preprocessor::ApplyOptions() {
  for (const Macro& macro : options_.macros) {
    const auto file = std::make_shared<SourceFile>(
        SourceFile{"<command line>", macro.name + " " + macro.value.value_or("") + "\n"});
    result_.excerpts.push_back(file);
    open_.push_back({file.get(), Lexer(file->text, file.get(), words_), 0});
    const std::span<const Token> line = ReadLine();
    if (line.empty() || line[0].kind != TokenKind::kIdentifier || Lex().kind != TokenKind::kEnd) {
      report_.Fatal("macro", {file.get(), 1, 1}, "a macro needs a name, and a value of one line");
    } else {
      macros_.Undefine(line[0]);
      if (macro.value) macros_.Define(line);
    }
    open_.pop_back();
  }
}

void Preprocessor::Run(const GlslSource& source) {
  const SourceFile* file = files_.Add(source.name, source.text);
  if (file == nullptr) return;
  ChooseLanguage(source, *file);
  ApplyOptions();
  Open(*file);
  std::vector<Token>& tokens = result_.tokens;
  tokens.reserve(std::min(file->text.size() / 3, kMaxTokens));
  for (Token token = macros_.Next(); token.kind != TokenKind::kEnd && !report_.stopped();
       token = macros_.Next()) {
    if (token.kind == TokenKind::kStray || token.kind == TokenKind::kHash ||
        token.kind == TokenKind::kPaste || words_[token.word].size() > kMaxTokenBytes ||
        tokens.size() == kMaxTokens) [[unlikely]] {
      Reject(token);
    }
    tokens.push_back(token);
  }
  tokens.push_back({.position = tokens.empty() ? Position{file} : tokens.back().position});
  while (!open_.empty()) Close();
  if (!result_.version_position) CheckLanguage(result_.language, {file, 1, 1}, report_);
}

void Preprocessor::Reject(const Token& token) {
  const std::string_view spelling = words_.Spelling(token);
  if (result_.tokens.size() == kMaxTokens) {
    report_.Exceeded(token.position, "the number of tokens after macro expansion", kMaxTokens);
  } else if (spelling.size() > kMaxTokenBytes) {
    report_.Exceeded(token.position, "the length of a token", kMaxTokenBytes);
  } else if (spelling[0] == '#') {
    report_.Error("syntax", token.position, "unexpected '#'; a directive must start its line");
  } else if (spelling.size() == 1 && spelling[0] > ' ' && spelling[0] <= '~') {
    report_.Error("syntax", token.position, fmt::format("unexpected character '{}'", spelling));
  } else {
    report_.Fatal("encoding", token.position,
                  fmt::format("unexpected byte 0x{:02X}; outside comments a source is plain ASCII",
                              static_cast<uint8_t>(spelling[0])));
  }
}

std::optional<int64_t> Preprocessor::Predefined(const Token& name) {
  const std::string_view spelling = words_[name.word];
  if (spelling == "__LINE__") return name.position.line;
  if (spelling == "__FILE__") return open_.empty() ? 0 : open_.back().source_number;
  if (spelling == "__VERSION__") return result_.language.version.number;
  if (spelling == "GL_SPIRV" && options_.environment == Environment::kOpenGl) return 100;
  if (!spelling.starts_with("GL_") && spelling != "VULKAN") return std::nullopt;
  if (IsExtension(spelling)) result_.extension_macros_read.emplace_back(spelling);
  return PredefinedMacro(spelling, result_.language, options_.limits);
}

void Preprocessor::Open(const SourceFile& file) {
  open_.push_back({&file, Lexer(file.text, &file, words_), groups_.size()});
}

void Preprocessor::Close() {
  if (groups_.size() > open_.back().outer_groups) {
    report_.Fatal("directive", groups_.back().position, "this conditional has no #endif");
  }
  EndExcerpt();
  open_.pop_back();
}

Token Preprocessor::Lex() {
  const Token token = lexer().Next();
  if (token.kind != TokenKind::kOpenComment) [[likely]]
    return token;
  report_.Fatal("syntax", token.position, "this comment has no end");
  return {};
}

Token Preprocessor::NextInFile() {
  while (!open_.empty() && !report_.stopped()) {
    const Token token = Lex();
    if (token.kind == TokenKind::kNewline) {
      at_line_start_ = true;
    } else if (token.kind == TokenKind::kHash && at_line_start_) {
      RunDirective();
    } else if (token.kind == TokenKind::kEnd) {
      Close();
      at_line_start_ = true;
    } else {
      at_line_start_ = false;
      return token;
    }
  }
  return {};
}

// Good until the next line is read.
std::span<const Token> Preprocessor::ReadLine() {
  line_.clear();
  for (Token token = Lex(); token.kind < TokenKind::kNewline; token = Lex()) line_.push_back(token);
  return line_;
}

void Preprocessor::ExpectEnd(std::span<const Token> rest, const Token& directive) {
  if (rest.empty()) return;
  report_.Error("directive", rest[0].position,
                fmt::format("unexpected '{}' at the end of #{}", words_.Spelling(rest[0]),
                            words_[directive.word]));
}

void Preprocessor::RunDirective() {
  const Token directive = Lex();
  const std::string_view name = words_.Spelling(directive);
  if (directive.kind >= TokenKind::kNewline) return;
  if (name == "define" || name == "undef") {
    DefineOrUndefine(directive);
  } else if (name == "if" || name == "ifdef" || name == "ifndef") {
    groups_.push_back({directive.position, Holds(directive)});
    if (!groups_.back().taken) SkipBranches();
  } else if (name == "elif" || name == "else" || name == "endif") {
    if (!EnterBranch(directive)) SkipBranches();
  } else if (name == "version") {
    CheckVersion(directive);
  } else if (name == "extension") {
    AddExtension(directive);
  } else if (name == "include") {
    Include(directive);
  } else if (name == "pragma") {
    AddPragma(directive);
  } else if (name == "line") {
    Renumber(directive);
  } else if (name == "error") {
    report_.Error("error-directive", directive.position,
                  fmt::format("#error {}", lexer().RestOfLine()));
  } else {
    report_.Error("directive", directive.position, fmt::format("unknown directive '#{}'", name));
    ReadLine();
  }
}

bool Preprocessor::Holds(const Token& directive) {
  const std::string_view name = words_[directive.word];
  const std::span<const Token> line = ReadLine();
  if (name == "ifdef" || name == "ifndef") {
    if (line.empty() || line[0].kind != TokenKind::kIdentifier) {
      report_.Fatal("directive", directive.position, fmt::format("#{} needs a macro's name", name));
      return false;
    }
    ExpectEnd(line.subspan(1), directive);
    return macros_.IsDefined(line[0]) == (name == "ifdef");
  }
  const std::vector<Token> expanded = macros_.ExpandLine(line);
  ExpressionReader reader(directive, expanded, result_.language.version.is_es(), words_, report_);
  const bool holds = reader.Read() != 0;
  ExpectEnd(reader.rest(), directive);
  return holds;
}

// Runs #elif, #else or #endif. Returns whether the lines after it are compiled.
bool Preprocessor::EnterBranch(const Token& directive) {
  const std::string_view name = words_[directive.word];
  if (groups_.size() == open_.back().outer_groups || (groups_.back().has_else && name != "endif")) {
    const bool open = groups_.size() > open_.back().outer_groups;
    report_.Fatal("directive", directive.position,
                  fmt::format("#{} {}", name, open ? "after #else" : "without #if"));
    return true;
  }
  if (name == "endif") {
    groups_.pop_back();
    ExpectEnd(ReadLine(), directive);
    return true;
  }
  Group& group = groups_.back();
  group.has_else = name == "else";
  if (group.has_else) ExpectEnd(ReadLine(), directive);
  if (!group.has_else && group.taken) ReadLine();
  if (group.taken) return false;
  group.taken = group.has_else || Holds(directive);
  return group.taken;
}

void Preprocessor::SkipBranches() {
  size_t depth = 0;
  while (!report_.stopped()) {
    lexer().SkipToDirective();
    if (Lex().kind != TokenKind::kHash) return;
    const Token directive = Lex();
    const std::string_view name = words_.Spelling(directive);
    if (depth == 0 && (name == "elif" || name == "else" || name == "endif")) {
      if (EnterBranch(directive)) return;
      continue;
    }
    if (name == "if" || name == "ifdef" || name == "ifndef") ++depth;
    if (name == "endif") --depth;
    if (directive.kind < TokenKind::kNewline) ReadLine();
  }
}

void Preprocessor::DefineOrUndefine(const Token& directive) {
  const std::span<const Token> line = ReadLine();
  if (line.empty() || line[0].kind != TokenKind::kIdentifier) {
    report_.Error("macro", directive.position,
                  fmt::format("#{} needs a macro's name", words_[directive.word]));
    return;
  }
  const std::string_view name = words_[line[0].word];
  const bool defines = words_[directive.word] == "define";
  // GL_EXT_spirv_intrinsics is there for headers that implement other extensions.
  const bool is_extension = name.starts_with("GL_") &&
                            (defines || result_.language.version.is_es()) &&
                            words_.Find("GL_EXT_spirv_intrinsics") == 0;
  if (is_extension || name == "defined" || name == "__LINE__" || name == "__FILE__" ||
      name == "__VERSION__") {
    report_.Error("macro", line[0].position, fmt::format("the macro name '{}' is reserved", name));
  } else if (defines) {
    macros_.Define(line);
  } else {
    macros_.Undefine(line[0]);
    ExpectEnd(line.subspan(1), directive);
  }
}

void Preprocessor::Include(const Token& directive) {
  // The name is read as it stands, since a path may hold what would be a comment or a macro.
  const std::string_view text = lexer().RestOfLine();
  const size_t close = text.find(text.starts_with('<') ? '>' : '"', 1);
  if ((!text.starts_with('<') && !text.starts_with('"')) || close == std::string_view::npos) {
    report_.Fatal("include", directive.position, "expected \"FILE\" or <FILE> after #include");
    return;
  }
  lexer().Unread(text.substr(close + 1));
  ExpectEnd(ReadLine(), directive);
  if (open_.size() > kMaxIncludeDepth)
    report_.Exceeded(directive.position, "include depth", kMaxIncludeDepth);
  const SourceFile* file = files_.Include(
      text.substr(1, close - 1), text[0] == '"' ? open_.back().file : nullptr, directive.position);
  if (file != nullptr && std::ranges::count(included_once_, file) == 0) Open(*file);
}

void Preprocessor::EndExcerpt() {
  const OpenFile& open = open_.back();
  if (open.excerpt == nullptr) return;
  open.excerpt->text =
      open.file->text.substr(open.excerpt_start, open.lexer.offset() - open.excerpt_start);
}

void Preprocessor::Renumber(const Token& directive) {
  const Version version = result_.language.version;
  const std::vector<Token> expanded = macros_.ExpandLine(ReadLine());
  const bool is_named = !expanded.empty() && expanded.back().kind == TokenKind::kString;
  ExpressionReader reader(directive,
                          std::span(expanded).first(expanded.size() - (is_named ? 1 : 0)),
                          version.is_es(), words_, report_);
  // Before 3.30, the number is that of the directive's own line.
  const int64_t line = std::clamp<int64_t>(reader.Read(), 0, INT32_MAX) +
                       (version.is_es() || version.number >= 330 ? 0 : 1);
  if (!reader.rest().empty()) open_.back().source_number = reader.Read() & INT32_MAX;
  ExpectEnd(reader.rest(), directive);

  const std::string_view quoted = is_named ? words_[expanded.back().word] : "";
  const auto excerpt = std::make_shared<SourceFile>(
      SourceFile{.name = is_named ? std::string(quoted.substr(1, quoted.size() - 2))
                                  : directive.position.file->name,
                 .first_line = static_cast<uint32_t>(line)});
  EndExcerpt();
  result_.excerpts.push_back(excerpt);
  open_.back().excerpt = excerpt.get();
  open_.back().excerpt_start = lexer().offset();
  lexer().Renumber(excerpt.get(), excerpt->first_line);
}

// ScanVersion has read it already.
void Preprocessor::CheckVersion(const Token& directive) {
  std::span<const Token> line = ReadLine();
  if (!std::exchange(expects_version_, false)) {
    report_.Fatal("version", directive.position,
                  open_.size() > 1 ? "an included file cannot have a #version"
                                   : "#version must come first, after nothing but comments");
  } else if (line.empty() || line[0].kind != TokenKind::kNumber) {
    report_.Fatal("version", directive.position, "expected a number after #version");
  } else {
    result_.version_position = line[0].position;
    const std::string_view profile = line.size() > 1 ? words_.Spelling(line[1]) : "";
    ExpectEnd(
        line.subspan(profile == "es" || profile == "core" || profile == "compatibility" ? 2 : 1),
        directive);
    CheckLanguage(result_.language, line[0].position, report_);
  }
}

void Preprocessor::AddExtension(const Token& directive) {
  const std::span<const Token> line = ReadLine();
  if (line.size() < 3 || line[0].kind != TokenKind::kIdentifier ||
      line[1].kind != TokenKind::kColon) {
    report_.Error("directive", directive.position, "expected '#extension NAME : BEHAVIOR'");
    return;
  }
  const std::string_view behavior = words_.Spelling(line[2]);
  if (behavior != "require" && behavior != "enable" && behavior != "warn" &&
      behavior != "disable") {
    report_.Error("directive", line[2].position,
                  "expected 'require', 'enable', 'warn' or 'disable'");
  }
  ExpectEnd(line.subspan(3), directive);
  Language& language = result_.language;
  if (words_[line[0].word] == "GL_ARB_compatibility" && behavior != "disable" &&
      language.version.profile == Profile::kCore && language.dialect == Dialect::kOpenGl) {
    language.version.profile = Profile::kCompatibility;
  }
  result_.directives.push_back(
      {result_.tokens.size(), true, line[0].position, {words_[line[0].word], behavior}});
}

void Preprocessor::AddPragma(const Token& directive) {
  Directive pragma{result_.tokens.size(), false, directive.position};
  for (const Token& token : ReadLine()) pragma.words.push_back(words_.Spelling(token));
  if (pragma.words.size() == 1 && pragma.words[0] == "once") {
    included_once_.push_back(open_.back().file);
  } else if (!pragma.words.empty()) {
    result_.directives.push_back(std::move(pragma));
  }
}

}  // namespace

TokenizedSource Preprocess(const GlslSource& source, const CompileOptions& options,
                           Report& report) {
  TokenizedSource result;
  Preprocessor(options, result, report).Run(source);
  return result;
}

}  // namespace glsl_link::ir::glsl
