#include "ir/read/glsl/compile.h"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>
#include <utility>

#include "ir/read/glsl/parse/parser.h"
#include "ir/read/glsl/parse/pool.h"
#include "ir/read/glsl/preprocess/preprocessor.h"
#include "ir/read/glsl/translate.h"

namespace glsl_link::ir {
namespace {

using namespace glsl;

// Each syntax error takes another parse.
constexpr size_t kMostTokensToParseAgain = 1'000'000;

std::shared_ptr<Unit> ParseAndTranslate(const TokenizedSource& source,
                                        const CompileOptions& options, Recovery& recovery,
                                        Report& report) {
  const Language& language = source.language;
  const PoolScope pool;
  glslang::TIntermediate tree(ToGlslang(language.stage), language.version.number,
                              ToGlslang(language.version.profile));
  Declarations declarations = Parse(source, options, tree, recovery, report);
  if (report.failed()) return nullptr;
  std::optional<Module> module = Translate(tree, source, options.environment, declarations, report);
  if (!module) return nullptr;
  return std::make_shared<Unit>(Unit{source.files, source.excerpts, language.dialect,
                                     std::move(declarations), std::move(*module)});
}

std::shared_ptr<Unit> CompileTokens(const TokenizedSource& source, const CompileOptions& options,
                                    Report& report) {
  if (!report.failed()) CheckDepth(source, report);
  if (report.failed()) return nullptr;
  Recovery recovery;
  std::shared_ptr<Unit> unit = ParseAndTranslate(source, options, recovery, report);
  for (size_t parses = 1; recovery.repairs.size() == parses && !report.stopped() &&
                          parses * source.tokens.size() < kMostTokensToParseAgain;
       ++parses) {
    ParseAndTranslate(source, options, recovery, report);
  }
  return unit;
}

// Notes each error that the other dialect would not give.
void CompareDialects(const GlslSource& source, CompileOptions options, Report& report) {
  options.dialect = OtherDialect(options.dialect);
  Report other;
  const TokenizedSource tokens = Preprocess(source, options, other);
  CompileTokens(tokens, options, other);
  // A parse ends at a syntax error that cannot be repaired, so later errors may be in both.
  if (other.phase() < report.phase() || other.stopped() ||
      std::ranges::count(other.all(), "syntax", &Diagnostic::rule) > 0)
    return;
  const auto place = [](const Diagnostic& diagnostic) {
    const Position& position = diagnostic.position;
    return std::tuple(position.file != nullptr ? position.file->name : "", position.line);
  };
  for (Diagnostic& diagnostic : report.all()) {
    // The other dialect would meet the same environment, only later.
    if (diagnostic.severity != Severity::kError || diagnostic.rule == "target-env") continue;
    if (std::ranges::count(other.all(), place(diagnostic), place) > 0) continue;
    diagnostic.AddNote({}, fmt::format("with --dialect={} this is not an error",
                                       options.dialect == Dialect::kVulkan ? "vulkan" : "opengl"));
  }
}

void NoteDefaultVersion(Report& report) {
  const auto first = std::ranges::find_if(report.all(), [](const Diagnostic& diagnostic) {
    return diagnostic.text.find("GLSL 1.10") != std::string::npos;
  });
  if (first != report.all().end()) first->AddNote({}, "a file without #version is GLSL 1.10");
}

}  // namespace

std::shared_ptr<const Unit> CompileGlsl(const GlslSource& source, const CompileOptions& options,
                                        Diagnostics& diagnostics) {
  Report report;
  const TokenizedSource tokens = Preprocess(source, options, report);
  std::shared_ptr<const Unit> unit = CompileTokens(tokens, options, report);
  if (!unit && report.all().back().rule != "source-limit") CompareDialects(source, options, report);
  if (!unit && !tokens.version_position && !options.default_version) NoteDefaultVersion(report);

  for (Diagnostic& diagnostic : report.all()) {
    // A source may enable a refused extension and do without it. If it fails, that is the cause.
    if (!unit && diagnostic.rule == "unsupported") diagnostic.severity = Severity::kError;
    diagnostics.Add(std::move(diagnostic));
  }
  for (const auto& file : tokens.files) diagnostics.Keep(file);
  for (const auto& excerpt : tokens.excerpts) diagnostics.Keep(excerpt);
  return unit;
}

}  // namespace glsl_link::ir
