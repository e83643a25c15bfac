// GLSL source to a Unit. Each file is compiled alone; any number of threads may compile at once.
//
//   preprocess/  text to tokens, with no help from glslang
//   built_ins/   the built-ins and the extensions of each version, as tables
//   parse/       glslang's grammar, fed with those tokens; the checks and the messages
//   declare/     what the link rules need to know, from the parse and from its tree
//   repair/      where glslang's tree or its SPIR-V would be wrong, or slow to make
//   translate.h  the tree to a module, by way of GlslangToSpv
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ir/diagnostics.h"
#include "ir/limits.h"
#include "ir/source.h"
#include "ir/unit.h"

namespace glsl_link::ir {

struct GlslSource {
  std::string_view name;  // Its path: messages show it, and `#include "…"` looks beside it first.
  std::string_view text;  // The bytes as they were saved.
  Stage stage = Stage::kVertex;
};

// -D, or -U if it has no value.
struct Macro {
  std::string name;
  std::optional<std::string> value;
};

// The bytes at `path`, or nothing if no file is there. It is asked for each place where an include
// is looked for, in order, so it sees all that the result depends on.
using IncludeReader = std::function<std::optional<std::string>(const std::string& path)>;

struct CompileOptions {
  std::vector<Macro> macros;  // Applied in order.
  std::vector<std::string> include_folders;
  IncludeReader read_include;  // Without one, no include is found.
  Dialect dialect = Dialect::kVulkan;
  Environment environment = Environment::kVulkan10;
  Limits limits;
  // For a file without #version, such as a library. Without it, GLSL's own rule gives 110.
  std::optional<Version> default_version;
  // No other file will call this one's functions, so those that `main` cannot reach are checked
  // and get no code.
  bool is_whole_stage = false;
};

// The stack that compiling needs for a source at the limits of docs/language.md. Only the pages
// that a source reaches are ever touched.
inline constexpr size_t kCompileStackBytes = size_t{256} << 20;

// Null if the source has errors. Either way `diagnostics` keeps the files that it points at.
// The unit's files hold clean text: no byte order mark, and '\n' at the end of each line.
// Every instruction has its position and every variable its name.
std::shared_ptr<const Unit> CompileGlsl(const GlslSource& source, const CompileOptions& options,
                                        Diagnostics& diagnostics);

// What can be told of a source without compiling it. Neither reports anything: CompileGlsl does.
// The profile is the effective one: kCore from 150 on and kEs for 100, even if not written.
std::optional<Version> ScanVersion(std::string_view text);
std::optional<Stage> ScanStagePragma(std::string_view text);  // `#pragma shader_stage(vertex)`

}  // namespace glsl_link::ir
