#include "ir/read/glsl/parse/parser.h"

#include <algorithm>
#include <utility>

#include "ir/read/glsl/repair/opaque_parameters.h"
#include "ir/read/glsl/repair/temporaries.h"

int yyparse(glslang::TParseContext* context);

namespace glsl_link::ir::glsl {
namespace {

using namespace glslang;

std::vector<const Backport*> EnabledBackports(const TokenizedSource& source, const Limits& limits) {
  std::vector<const Backport*> backports = {FindBackport("", source.language.version)};
  for (const Directive& directive : source.directives) {
    if (!directive.is_extension || directive.words[1] == "disable") continue;
    const Backport* backport = FindBackport(directive.words[0], source.language.version);
    if (backport != nullptr && limits.Supports(backport->extension) &&
        std::ranges::count(backports, backport) == 0) {
      backports.push_back(backport);
    }
  }
  return backports;
}

TBuiltInResource ToResources(const Limits& limits) {
  TBuiltInResource resources{};
#define X(name, field, value) resources.field = limits[Limit::k##name];
  GLSL_LINK_COMPILER_LIMITS(X)
#undef X
  resources.limits = {true, true, true, true, true, true, true, true, true};
  // glslc's values for these are only the least that OpenGL allows, and so refuse nothing.
  if (!limits.IsSet(Limit::kMaxAtomicCounterBindings)) resources.maxAtomicCounterBindings = 128;
  if (!limits.IsSet(Limit::kMaxDrawBuffers)) resources.maxDrawBuffers = 32;
  if (!limits.IsSet(Limit::kMaxCombinedTextureImageUnits))
    resources.maxCombinedTextureImageUnits = TQualifier::layoutBindingEnd;
  // glslang keeps an offset for each binding.
  resources.maxAtomicCounterBindings =
      std::clamp<int>(resources.maxAtomicCounterBindings, 0, TQualifier::layoutBindingEnd);
  return resources;
}

}  // namespace

Declarations Parse(const TokenizedSource& source, const CompileOptions& options,
                   TIntermediate& tree, Recovery& recovery, Report& report) {
  const Language& language = source.language;
  tree.setSource(EShSourceGlsl);
  tree.setEntryPointName("main");
  tree.setSpv(RulesOf(language.dialect, SpirvVersion(options.environment)));
  tree.setAutoMapLocations(true);  // The linker gives them.
  tree.setAutoMapBindings(true);
  if (language.dialect == Dialect::kVulkan) tree.setOriginUpperLeft();
  SymbolTable symbols(language, options.limits, EnabledBackports(source, options.limits));
  TInfoSink log;
  return Parser(source, options, symbols, tree, log, recovery, report).Run();
}

Parser::Parser(const TokenizedSource& source, const CompileOptions& options, SymbolTable& symbols,
               TIntermediate& tree, TInfoSink& log, Recovery& recovery, Report& report)
    : TParseContext(symbols, tree, false, tree.getVersion(), tree.getProfile(), tree.getSpv(),
                    tree.getStage(), log, false, EShMsgCascadingErrors),
      source_(source),
      options_(options),
      symbols_(symbols),
      recovery_(recovery),
      report_(report) {
  setLimits(ToResources(options.limits));
  precisionManager.defaultWarningGiven();
}

Declarations Parser::Run() {
  const char* no_text = "";
  size_t no_length = 0;
  TInputScanner no_input(1, &no_text, &no_length);  // glslang asks it for the current location.
  setScanner(&no_input);
  DeclareNamedVariables();
  Enable(*FindBackport("", source_.language.version), "enable");

  report_.Enter(Report::Phase::kParse);
  yyparse(this);
  if (!report_.failed()) FinishTree();
  setScanner(nullptr);

  Declarations declarations = std::move(collector_.declarations);
  declarations.version = source_.language.version;
  declarations.version_position = source_.version_position;
  declarations.limits_read = symbols_.limits_read();
  declarations.extension_macros_read = source_.extension_macros_read;
  return declarations;
}

void Parser::FinishTree() {
  report_.Enter(Report::Phase::kTranslate);
  TrackRequalifiedBuiltIns();
  // For a pass-through geometry shader, glslang derives these from the input primitive.
  const bool had_primitive = intermediate.getOutputPrimitive() != ElgNone;
  const bool had_vertices = intermediate.getVertices() != TQualifier::layoutNotSet;
  finish();
  TShaderQualifiers derived;
  derived.init();
  if (!had_primitive) derived.geometry = intermediate.getOutputPrimitive();
  if (!had_vertices) derived.vertices = intermediate.getVertices();
  collector_.NoteStageQualifiers(derived, true, 0);
  if (report_.failed()) return;
  CopyWrittenMembers(written_opaque_parameters_, symbolTable, *this);
  collector_.Finish(linkageSymbols, intermediate);
  if (collector_.needs_aggregate_copies) CopyAggregates(symbolTable, intermediate);
  if (options_.is_whole_stage) collector_.RemoveUnreachableFunctions(intermediate);
}

void Parser::DeclareNamedVariables() {
  words_.resize(source_.words.size());
  for (const Token& token : source_.tokens) {
    if (token.kind != TokenKind::kIdentifier || !words_[token.word].name.empty()) continue;
    const std::string_view name = symbols_.Unalias(source_.words[token.word]);
    words_[token.word] = {name, symbols_.DonorOf(name)};
    if (name.starts_with("gl_")) built_in_names_.push_back(name);
  }
  for (const std::string_view name : built_in_names_) symbols_.DeclareVariable(name);
  // glslang looks these up when the arrays are given a size.
  for (const std::string_view name : built_in_names_) {
    if (name == "gl_TexCoord") symbols_.DeclareFromAnyVersion("gl_MaxTextureCoords");
    if (name.starts_with("gl_ClipDistance")) symbols_.DeclareFromAnyVersion("gl_MaxClipDistances");
    if (name.starts_with("gl_CullDistance")) symbols_.DeclareFromAnyVersion("gl_MaxCullDistances");
  }
  if (language == EShLangCompute || language == EShLangTask || language == EShLangMesh) {
    symbols_.DeclareVariable("gl_WorkGroupSize");
  }
}

// glslang leaves `invariant gl_Position;` out of the file's globals.
void Parser::TrackRequalifiedBuiltIns() {
  for (const std::string_view name : built_in_names_) {
    TSymbol* symbol = symbolTable.find(TString(name));
    if (symbol != nullptr && symbol->getType().getQualifier().invariant) trackLinkage(*symbol);
  }
}

}  // namespace glsl_link::ir::glsl
