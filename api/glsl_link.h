// glsl-link's C++ interface: the sources of a program in; binaries, reflection and diagnostics out.
//
//   glsl_link::Linker linker;
//   const glsl_link::Result result = linker.Link({
//       .sources = {{"sky.vert", vertex_text}, {"sky.frag", fragment_text}},
//       .options = {.targets = {"spirv", "json"}},
//   });
//   if (result.ok()) Upload(result.Find("spirv", glsl_link::Stage::kVertex)->bytes);
//
// The library never prints or exits. It opens no file but those of a cache folder that it is given.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace glsl_link {

std::string_view Version();  // "0.1.0"

// In pipeline order.
enum class Stage : uint8_t {
  kVertex,
  kTessControl,
  kTessEvaluation,
  kGeometry,
  kTask,
  kMesh,
  kFragment,
  kCompute,
};

// The stage that "vert", "tesc", "tese", "geom", "task", "mesh", "frag" or "comp" stands for.
std::optional<Stage> StageOfSuffix(std::string_view suffix);

enum class Dialect : uint8_t { kVulkan, kOpenGl };

// Where the SPIR-V will run.
enum class Environment : uint8_t { kVulkan10, kVulkan11, kVulkan12, kVulkan13, kOpenGl };

// GLSL, or SPIR-V if the name ends in ".spv".
struct Source {
  std::string name;  // For diagnostics, and the path that its includes are relative to.
  std::string text;
  // By default the name tells: "sky.vert" or "sky.vert.glsl". Any other ".glsl" is a library, which
  // is compiled into each stage that has an unresolved call.
  std::optional<Stage> stage;
};

// Returns the file at `path`, or nothing if there is none. An #include asks for each path where the
// file may be: beside the file that includes it, then in each of Options::include_paths. A path
// such as "a/../b" is also asked for as "b", so a reader need not know `..`. It runs on the thread
// that calls Link, and must not call Link itself.
using FileReader = std::function<std::optional<std::string>(const std::string& path)>;

// docs/command.md describes each of these under its flag.
struct Options {
  std::vector<std::string> targets = {"spirv"};  // With none, the program is only checked.
  Environment environment = Environment::kVulkan10;
  std::optional<Dialect> dialect;  // By default, inferred from the #version lines.
  int optimization = 1;            // 0, 1 or 2.

  std::map<std::string, std::optional<std::string>> defines;  // Without a value, it is undefined.
  std::vector<std::string> include_paths;

  bool separable = false;
  std::vector<std::string> captured;  // Outputs that transform feedback captures by name.
  std::vector<std::string> keep;      // Varyings to leave alone.
  std::optional<Dialect> clip;        // The API whose clip space the shaders assume.
  std::string limits;         // A profile such as "webgl2", or the path of a file for `read_file`.
  uint32_t vgpr_limit = 256;  // The registers that gfx1030 code may use before it spills.
  uint32_t sgpr_limit = 104;

  bool syntax_only = false;  // Compiles each file and stops: no link, and no outputs.
  bool debug_info = false;
  bool listings = false;  // Adds assembly beside each binary.
  bool warnings = true;
  bool warnings_are_errors = false;

  bool explain = false;      // Fills Result::explanation.
  bool dump_ir = false;      // Fills Result::ir_dump.
  bool time_phases = false;  // Fills Result::timings.
  bool validate_ir = false;  // Checks the IR after each pass; a fault is an "internal" error.
};

// Sets an option by the name of its flag: ("target", "spirv,json"), ("D", "FOG=1"), ("g", "").
// An option that is a list grows. Returns what is wrong, or nothing.
std::optional<std::string> SetOption(Options& options, std::string_view name,
                                     std::string_view value);

struct Request {
  std::vector<Source> sources;  // In any order.
  Options options;
  FileReader read_file;  // Without one, no #include is found.
  // The program's name, from which the "header" target makes its identifiers.
  std::string name = "program";
  // Pins bindings and locations. The text of a layout file, or empty to begin one.
  std::optional<Source> layout;
};

// The values are the command's exit statuses.
enum class Status : uint8_t {
  kOk = 0,
  kUsageError = 1,  // A bad option or file.
  kCompileError = 2,
  kLinkError = 3,
  kTargetError = 4,  // A target cannot express the program.
};

struct Location {
  std::string file;     // Empty if the message is about the whole program.
  uint32_t line = 0;    // From 1; 0 if unknown.
  uint32_t column = 0;  // In bytes, from 1; 0 if unknown.
  std::string source_line;
};

enum class Severity : uint8_t { kWarning, kError };

struct Diagnostic {
  struct Note {
    Location location;
    std::string text;
  };

  Severity severity = Severity::kError;
  std::string rule;  // Such as "varying-type".
  Location location;
  std::string text;
  std::vector<Note> notes;
};

enum class DiagnosticFormat : uint8_t { kGcc, kGccWithColor, kMsvc, kJson };

// As the command prints them. kJson gives one object a line.
std::string Format(const std::vector<Diagnostic>& diagnostics,
                   DiagnosticFormat format = DiagnosticFormat::kGcc);

struct Output {
  std::string target;          // As in Options::targets.
  std::optional<Stage> stage;  // None if it holds the whole program.
  std::string suffix;          // Ends the file's name: ".vert.spv", ".gfx1030.elf", ".json".
  std::string bytes;
};

struct Timing {
  std::string phase;
  int64_t nanoseconds = 0;
  uint32_t runs = 0;
};

struct Result {
  Status status = Status::kOk;
  std::vector<Diagnostic> diagnostics;
  std::vector<Output> outputs;  // None on failure. The reflection is the "json" target's.

  // Besides the request, the result depends on these alone.
  std::vector<std::string> files_read;
  std::vector<std::string> files_missing;  // Where an include was looked for in vain.
  std::string layout;  // The request's layout, with what this program adds to it.

  std::string explanation;  // What became of each varying, and why.
  std::string ir_dump;
  std::vector<Timing> timings;

  bool ok() const { return status == Status::kOk; }
  // The binary or source, never its listing. Null if there is none.
  const Output* Find(std::string_view target, std::optional<Stage> stage = std::nullopt) const;
};

struct LinkerSettings {
  // For compiled files; the least recently used go first. With 0, every link compiles afresh.
  size_t memory_budget = size_t{64} << 20;
  // Keeps whole results there, by content. Any number of processes may share it.
  std::string cache_folder;
  uint64_t cache_budget = uint64_t{1} << 30;
};

class Session;

// Compiles a file once, and reuses it in every program that gives the same text, includes and
// options. Any number of threads may call Link at once. A result never depends on earlier calls.
class Linker {
 public:
  struct Statistics {
    uint64_t units_compiled = 0;
    uint64_t units_reused = 0;
    uint64_t results_from_cache = 0;
  };

  explicit Linker(const LinkerSettings& settings = {});
  ~Linker();

  Result Link(const Request& request);

  Statistics statistics() const;

 private:
  std::unique_ptr<Session> session_;
};

}  // namespace glsl_link
