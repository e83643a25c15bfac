#include "ir/read/glsl/compile.h"

#include <utility>

#include "ir/read/glsl/parser.h"
#include "ir/read/glsl/preprocessor.h"
#include "ir/read/glsl/translate.h"

namespace glsl_link::ir {
namespace {

using namespace glsl;

std::shared_ptr<Unit> CompileTokens(const TokenizedSource& source, const CompileOptions& options,
                                    Report& report) {
  const Language& language = source.language;
  const PoolScope pool;
  glslang::TIntermediate tree(ToGlslang(language.stage), language.version.number,
                              ToGlslang(language.version.profile));
  Declarations declarations = Parse(source, options, tree, report);
  if (report.failed()) return nullptr;
  std::optional<Module> module = Translate(tree, source, options.environment, declarations, report);
  if (!module) return nullptr;
  return std::make_shared<Unit>(Unit{source.files, source.excerpts, language.dialect,
                                     std::move(declarations), std::move(*module)});
}

}  // namespace

std::shared_ptr<const Unit> CompileGlsl(const GlslSource& source, const CompileOptions& options,
                                        Diagnostics& diagnostics) {
  Report report;
  const TokenizedSource tokens = Preprocess(source, options, report);
  if (!report.failed()) CheckDepth(tokens, report);
  std::shared_ptr<const Unit> unit =
      report.failed() ? nullptr : CompileTokens(tokens, options, report);

  for (Diagnostic& diagnostic : report.all()) diagnostics.Add(std::move(diagnostic));
  for (const auto& file : tokens.files) diagnostics.Keep(file);
  for (const auto& excerpt : tokens.excerpts) diagnostics.Keep(excerpt);
  return unit;
}

}  // namespace glsl_link::ir
