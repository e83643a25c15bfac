#include "ir/read/glsl/parser.h"

#include <fmt/core.h>
#include <glslang/Include/InitializeGlobals.h>

#include <algorithm>
#include <mutex>
#include <utility>

#include "ir/read/glsl/extensions.h"
#include "ir/read/glsl/scanner.h"
#include "ir/read/glsl/temporaries.h"

int yyparse(glslang::TParseContext* context);

namespace glsl_link::ir::glsl {
namespace {

using namespace glslang;

class CountingPool : public TPoolAllocator {
 public:
  static constexpr int kPageBytes = 64 << 10;
  static constexpr size_t kBytesToKeep = 16 << 20;  // For the thread's next compile.

  CountingPool() : TPoolAllocator(kPageBytes) { totalBytes = 0; }
  using TPoolAllocator::totalBytes;
};

std::unique_ptr<CountingPool>& ThreadPool() {
  thread_local std::unique_ptr<CountingPool> pool;
  return pool;
}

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

PoolScope::PoolScope() {
  static std::once_flag once;
  std::call_once(once, [] {
    InitializePoolIndex();
    TScanContext::fillInKeywordMap();
  });
  std::unique_ptr<CountingPool>& pool = ThreadPool();
  if (!pool) pool = std::make_unique<CountingPool>();
  SetThreadPoolAllocator(pool.get());
  pool->push();
}

PoolScope::~PoolScope() {
  std::unique_ptr<CountingPool>& pool = ThreadPool();
  pool->popAll();
  if (std::exchange(pool->totalBytes, 0) > CountingPool::kBytesToKeep) pool.reset();
}

size_t PoolScope::BytesInUse() { return ThreadPool()->totalBytes; }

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
      report_(report),
      collector_(source, report) {
  setLimits(ToResources(options.limits));
  precisionManager.defaultWarningGiven();
}

Declarations Parser::Run() {
  const char* no_text = "";
  size_t no_length = 0;
  TInputScanner no_input(1, &no_text, &no_length);  // glslang asks it for the current location.
  setScanner(&no_input);
  Scanner scanner(*this);
  scanner_ = &scanner;
  DeclareNamedVariables();
  Enable(*FindBackport("", source_.language.version), "enable");

  yyparse(this);
  if (!report_.failed()) FinishTree();
  setScanner(nullptr);
  scanner_ = nullptr;

  Declarations declarations = std::move(collector_.declarations);
  declarations.version = source_.language.version;
  declarations.version_position = source_.version_position;
  declarations.limits_read = symbols_.limits_read();
  declarations.extension_macros_read = source_.extension_macros_read;
  return declarations;
}

void Parser::FinishTree() {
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

TExtensionBehavior Parser::getExtensionBehavior(const char* extension) {
  return std::ranges::count(enabled_extensions_, extension) > 0 ? EBhEnable : EBhDisable;
}

void Parser::updateExtensionBehavior(const char* extension, TExtensionBehavior behavior) {
  std::erase(enabled_extensions_, extension);
  if (behavior == EBhDisable) return;
  enabled_extensions_.emplace_back(extension);
  intermediate.addRequestedExtension(extension);
}

void Parser::Enable(const Backport& backport, const char* behavior) {
  std::erase(backports_, &backport);
  if (std::strcmp(behavior, "disable") != 0) backports_.push_back(&backport);
  for (std::string_view implied = backport.implies; !implied.empty();) {
    TParseVersions::updateExtensionBehavior(0, std::string(TakeElement(implied)).c_str(), behavior);
  }
}

void Parser::ApplyExtension(const Directive& directive) {
  const std::string name(directive.words[0]);
  const std::string behavior(directive.words[1]);
  const bool is_on = behavior != "disable";
  if (name == "all") {
    if (behavior != "disable" && behavior != "warn") {
      report_.Error("extension", directive.position, "'all' takes only 'warn' or 'disable'");
    }
    if (is_on) return;
    enabled_extensions_.clear();
    backports_.resize(1);
    return;
  }
  if (!IsAvailable(name, source_.language, options_.limits)) {
    if (is_on) ReportUnavailable(directive);
    return;
  }
  const bool needs_spirv_14 = name == E_GL_EXT_mesh_shader || name == E_GL_EXT_ray_tracing;
  if (is_on && needs_spirv_14 && SpirvVersion(options_.environment) < EShTargetSpv_1_4) {
    report_.Fatal("target-env", directive.position,
                  fmt::format("{} needs --target-env=vulkan1.2 or later", name));
  }
  // glslang knows which extensions bring others with them.
  TParseVersions::updateExtensionBehavior(0, name.c_str(), behavior.c_str());
  if (const Backport* backport = FindBackport(name, source_.language.version))
    Enable(*backport, behavior.c_str());
  std::vector<std::string>& listed = collector_.declarations.extensions;
  if (is_on && !name.starts_with("GL_GOOGLE_") && std::ranges::count(listed, name) == 0)
    listed.push_back(name);
}

void Parser::ApplyPragma(const Directive& directive) {
  std::string text;
  for (const std::string_view word : directive.words) text += word;
  if (text == "STDGLinvariant(all)") {
    collector_.declarations.invariant_all = true;
  } else if (directive.words[0].starts_with("use_")) {
    TVector<TString> words;
    for (const std::string_view word : directive.words) words.emplace_back(word);
    handlePragma({}, words);
  }
}

bool Parser::IsBackported(std::string_view feature) const {
  return std::ranges::any_of(
      backports_, [&](const Backport* backport) { return ListHas(backport->features, feature); });
}

void Parser::requireExtensions(const Location& location, int count, const char* const extensions[],
                               const char* feature) {
  if (extensionsTurnedOn(count, extensions) || IsBackported(feature)) return;
  // glslang asks the vertex stage too for what only the fragment stage needs.
  const bool is_vertex_lod = language == EShLangVertex &&
                             std::string_view(feature).ends_with("Lod") &&
                             std::string_view(extensions[0]) == E_GL_ARB_shader_texture_lod;
  if (is_vertex_lod) return;
  std::string names;
  for (int index = 0; index < count; ++index)
    names += fmt::format("{}{}", index == 0 ? "" : " or ", extensions[index]);
  error(location, "needs extension", feature, "%s", names.c_str());
}

void Parser::fullIntegerCheck(const Location& location, const char* feature) {
  if (version >= 130 || !IsBackported("integer operations"))
    TParseVersions::fullIntegerCheck(location, feature);
}

// ARB_gl_spirv gives OpenGL's sources specialisation constants.
void Parser::requireSpv(const Location& location, const char* feature) {
  if (options_.environment != Environment::kOpenGl) TParseVersions::requireSpv(location, feature);
}

}  // namespace glsl_link::ir::glsl
