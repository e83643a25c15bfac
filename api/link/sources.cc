#include "api/link/sources.h"

#include <fmt/core.h>

#include <algorithm>

#include "ir/read/glsl/compile.h"
#include "ir/read/spirv/unit.h"
#include "linker/link.h"

namespace glsl_link {
namespace {

std::string_view SuffixOf(std::string_view name) {
  const size_t dot = name.rfind('.');
  return dot == std::string_view::npos ? "" : name.substr(dot + 1);
}

// Windows saves a file as A.VERT as readily as a.vert.
std::string InLowerCase(std::string name) {
  for (char& letter : name) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return name;
}

std::optional<ir::Stage> StageOf(const Source& source) {
  if (source.stage) return ToIr(*source.stage);
  const std::string whole_name = InLowerCase(source.name);
  std::string_view name = whole_name;
  if (name.ends_with(".glsl")) name.remove_suffix(5);
  if (const std::optional<Stage> stage = StageOfSuffix(SuffixOf(name))) return ToIr(*stage);
  return ir::ScanStagePragma(source.text);
}

bool SuitsVulkan(const ProgramSources::StageFile& file) {
  const std::optional<ir::Version> version = ir::ScanVersion(file.source->text);
  return version && version->profile != ir::Profile::kCompatibility &&
         version->number >= (version->is_es() ? 310 : 450);
}

class SourceCompiler {
 public:
  SourceCompiler(const ProgramSources& sources, LinkContext& context)
      : sources_(sources), context_(context) {
    const Options& options = context.options();
    for (const auto& [name, value] : options.defines) options_.macros.push_back({name, value});
    options_.include_folders = options.include_paths;
    options_.dialect = sources.dialect;
    options_.environment = ToIr(options.environment);
    options_.limits = context.limits;
  }

  std::vector<std::shared_ptr<const ir::Unit>> Run() && {
    const bool syntax_only = context_.options().syntax_only;
    for (const ProgramSources::StageFile& file : sources_.stage_files) {
      options_.is_whole_stage = !syntax_only && sources_.libraries.empty() &&
                                sources_.spirv_files.empty() && FileCount(file.stage) == 1;
      Accept(Compile({file.source->name, file.source->text, file.stage}, options_));
    }
    for (const Source* file : sources_.spirv_files) ReadSpirv(*file);
    if (context_.diagnostics.HasErrors() ||
        (sources_.libraries.empty() && spirv_libraries_.empty())) {
      return std::move(units_);
    }
    library_compiles_.resize(sources_.libraries.size());
    for (size_t index = 0; index < ir::kStageCount; ++index) {
      const auto stage = static_cast<ir::Stage>(index);
      if (syntax_only ? IsChecked(stage) : linker::HasUnresolvedCall(units_, stage)) {
        AddLibraries(stage);
      }
    }
    for (const Attempt& attempt : excused_) {
      if (!library_compiles_[attempt.library]) Accept(attempt);
    }
    return std::move(units_);
  }

 private:
  struct Attempt {
    std::string_view name;
    const Compilation* compilation;
    size_t library = 0;
  };

  Attempt Compile(const ir::GlslSource& source, const ir::CompileOptions& options) {
    context_.compilations.push_back(context_.runner.Time(
        "compile", [&] { return context_.unit_cache.Compile(source, options, context_.files); }));
    return {source.name, context_.compilations.back().get()};
  }

  void ReadSpirv(const Source& file) {
    const Compilation& compilation = *context_.compilations.emplace_back(context_.runner.Time(
        "read SPIR-V", [&] { return context_.unit_cache.ReadSpirv(file, options_.environment); }));
    AddDiagnostics(compilation);
    bool taken = false;
    for (const std::shared_ptr<const ir::Unit>& unit : compilation.units) {
      if (file.stage && unit->module.entry && unit->stage() != ToIr(*file.stage)) continue;
      context_.runner.Inspect(file.name, unit->module);
      (unit->module.entry ? units_ : spirv_libraries_).push_back(unit);
      taken = true;
    }
    if (taken || compilation.units.empty()) return;
    context_.diagnostics.Error(
        "input", {},
        fmt::format("'{}' has no {} entry point", file.name, ir::Name(ToIr(*file.stage))));
  }

  void AddDiagnostics(const Compilation& compilation) {
    for (const ir::Diagnostic& diagnostic : compilation.diagnostics.all()) {
      context_.diagnostics.Add(diagnostic);
    }
  }

  void Accept(const Attempt& attempt) {
    AddDiagnostics(*attempt.compilation);
    for (const std::shared_ptr<const ir::Unit>& unit : attempt.compilation->units) {
      context_.runner.Inspect(attempt.name, unit->module);
      units_.push_back(unit);
    }
  }

  ir::Version VersionOf(ir::Stage stage) const {
    constexpr ir::Version kSpirvVersion = {450, ir::Profile::kCore};
    ir::Version highest;
    for (const std::shared_ptr<const ir::Unit>& unit : units_) {
      const ir::Version version = unit->declarations.version;
      if (unit->stage() == stage && version.number > highest.number) highest = version;
    }
    return highest.number != 0 ? highest : kSpirvVersion;
  }

  size_t FileCount(ir::Stage stage) const {
    return std::ranges::count(sources_.stage_files, stage, &ProgramSources::StageFile::stage);
  }

  // Whether --syntax-only compiles the libraries as that stage.
  bool IsChecked(ir::Stage stage) const {
    return sources_.stage_files.empty() ? stage == ir::Stage::kFragment : FileCount(stage) > 0;
  }

  // A library may be written for another stage, and use `discard`, say. Its errors in this stage
  // count only if the stage lacks a function without it, or if it compiles in no stage.
  void AddLibraries(ir::Stage stage) {
    ir::CompileOptions options = options_;
    options.default_version = VersionOf(stage);
    for (const std::shared_ptr<const ir::Unit>& library : spirv_libraries_) {
      units_.push_back(ir::CopyLibraryIntoStage(*library, stage));
    }
    std::vector<Attempt> failed;
    for (size_t index = 0; index < sources_.libraries.size(); ++index) {
      const Source& library = *sources_.libraries[index];
      Attempt attempt = Compile({library.name, library.text, stage}, options);
      attempt.library = index;
      if (!attempt.compilation->units.empty()) {
        library_compiles_[index] = true;
        Accept(attempt);
      } else {
        failed.push_back(attempt);
      }
    }
    if (!failed.empty() && linker::HasUnresolvedCall(units_, stage)) {
      for (const Attempt& attempt : failed) Accept(attempt);
    } else {
      excused_.insert(excused_.end(), failed.begin(), failed.end());
    }
  }

  const ProgramSources& sources_;
  LinkContext& context_;
  ir::CompileOptions options_;
  std::vector<std::shared_ptr<const ir::Unit>> units_;
  std::vector<std::shared_ptr<const ir::Unit>> spirv_libraries_;
  std::vector<bool> library_compiles_;
  std::vector<Attempt> excused_;  // Libraries that failed in a stage which did not need them.
};

}  // namespace

std::optional<Stage> StageOfSuffix(std::string_view suffix) {
  for (size_t index = 0; index < ir::kStageCount; ++index) {
    const auto stage = static_cast<ir::Stage>(index);
    if (ir::Suffix(stage) == suffix) return FromIr(stage);
  }
  return std::nullopt;
}

ProgramSources ClassifySources(LinkContext& context) {
  ProgramSources sources;
  for (const Source& source : context.request.sources) {
    const std::string name = InLowerCase(source.name);
    if (name.ends_with(".spv")) {
      sources.spirv_files.push_back(&source);
    } else if (const std::optional<ir::Stage> stage = StageOf(source)) {
      sources.stage_files.push_back({&source, *stage});
    } else if (name.ends_with(".glsl")) {
      sources.libraries.push_back(&source);
    } else {
      context.diagnostics
          .Error("input", {}, fmt::format("the suffix of '{}' names no stage", source.name))
          .AddNote({}, fmt::format("use .vert, .tesc, .tese, .geom, .frag, .comp, .task, .mesh, "
                                   ".glsl or .spv, or give the stage, as in frag:{}",
                                   source.name));
    }
  }
  const bool checks_libraries = context.options().syntax_only && !sources.libraries.empty();
  if (sources.stage_files.empty() && sources.spirv_files.empty() && !checks_libraries &&
      !context.Failed()) {
    context.diagnostics.Error(
        "input", {},
        sources.libraries.empty()
            ? "no input files"
            : "there are only libraries; give a stage file too, or name a "
              "file's stage, as in frag:water.glsl, or check them with --syntax-only");
  }
  if (const std::optional<Dialect> dialect = context.options().dialect) {
    sources.dialect = ToIr(*dialect);
  } else if (!std::ranges::all_of(sources.stage_files, SuitsVulkan)) {
    sources.dialect = ir::Dialect::kOpenGl;
  }
  return sources;
}

std::vector<std::shared_ptr<const ir::Unit>> CompileSources(const ProgramSources& sources,
                                                            LinkContext& context) {
  return SourceCompiler(sources, context).Run();
}

}  // namespace glsl_link
