#include "cli/arguments.h"

#include <fmt/core.h>
#include <getopt.h>

#include <algorithm>
#include <charconv>
#include <cstdint>

#include "api/options.h"

namespace glsl_link::cli {
namespace {

// getopt reads "-MF" as option M with the value "F", and likewise "-Werror" and "-O2".
constexpr char kShortOptions[] = "-:o:j:hgSwD:U:I:O::M:W:";
constexpr int kFileArgument = 1;
constexpr int kLongOption = 256;

bool HasOneDash(std::string_view name) { return !FlagOf(name).starts_with("--"); }

// Each of the command's own options returns whether it takes the value.
struct CommandOption : OptionName {
  bool (*set)(Arguments&, std::string_view);
};

template <auto kField>
bool SetTrue(Arguments& arguments, std::string_view /*text*/) {
  return arguments.*kField = true;
}

template <auto kField>
bool SetText(Arguments& arguments, std::string_view text) {
  arguments.*kField = text;
  return !text.empty();
}

bool ReadCount(std::string_view text, unsigned& count) {
  const char* end = text.data() + text.size();
  return std::from_chars(text.data(), end, count).ptr == end && count > 0;
}

bool SetThreads(Arguments& arguments, std::string_view text) {
  return ReadCount(text, arguments.threads);
}

bool SetCacheFolder(Arguments& arguments, std::string_view text) {
  arguments.settings.cache_folder = text;
  return !text.empty();
}

bool SetCacheSize(Arguments& arguments, std::string_view text) {
  unsigned mebibytes = 0;
  if (!ReadCount(text, mebibytes)) return false;
  arguments.settings.cache_budget = uint64_t{mebibytes} << 20;
  return true;
}

bool SetFormat(Arguments& arguments, std::string_view text) {
  arguments.format = text == "json"   ? DiagnosticFormat::kJson
                     : text == "msvc" ? DiagnosticFormat::kMsvc
                                      : DiagnosticFormat::kGcc;
  return text == "gcc" || text == "msvc" || text == "json";
}

bool SetColor(Arguments& arguments, std::string_view text) {
  arguments.color = text == "auto" ? std::nullopt : std::optional(text == "always");
  return text == "auto" || text == "always" || text == "never";
}

constexpr CommandOption kCommandOptions[] = {
    {{"o", "PREFIX", "write the outputs, as PREFIX.vert.spv and so on"},
     SetText<&Arguments::output>},
    {{"batch", "MANIFEST", "link the programs of a manifest; -o names a folder"},
     SetText<&Arguments::manifest>},
    {{"j", "N", "the threads of a batch (default: one a core)"}, SetThreads},
    {{"dedup", "", "store identical outputs once, as hard links"},
     SetTrue<&Arguments::share_identical>},
    {{"watch", "", "stay, and relink what each saved file affects"}, SetTrue<&Arguments::watch>},
    {{"cache", "FOLDER", "keep results there, by content"}, SetCacheFolder},
    {{"cache-size", "MIB", "the size of the cache (default 1024)"}, SetCacheSize},
    {{"layout", "FILE", "pin bindings and locations in this file"}, SetText<&Arguments::layout>},
    {{"MD", "", "write a depfile, PREFIX.d"}, SetTrue<&Arguments::depfiles>},
    {{"MF", "FILE", "write the depfile there"}, SetText<&Arguments::depfile>},
    {{"MT", "TARGET", "the target that the depfile names"}, SetText<&Arguments::depfile_target>},
    {{"diagnostics-format", "gcc|msvc|json", "the form of errors and warnings"}, SetFormat},
    {{"color", "auto|always|never", "colour in errors and warnings"}, SetColor},
    {{"help", "", "print this text"}, SetTrue<&Arguments::help>},
    {{"version", "", "print the version"}, SetTrue<&Arguments::version>},
};

void Apply(std::string_view name, std::string_view value, Arguments& arguments) {
  const auto* own = std::ranges::find(kCommandOptions, name, &OptionName::name);
  if (own == std::end(kCommandOptions)) {
    if (const auto fault = SetOption(arguments.options, name, value)) throw UsageError(*fault);
  } else if (!own->set(arguments, value)) {
    throw UsageError(BadValueMessage(*own, value));
  }
}

std::vector<option> LongOptions() {
  std::vector<option> options;
  const auto add = [&](const OptionName& known) {
    if (HasOneDash(known.name)) return;
    // Equal codes would make getopt take an ambiguous abbreviation for its first match.
    options.push_back({known.name.data(), known.value.empty() ? no_argument : required_argument,
                       nullptr, kLongOption + static_cast<int>(options.size())});
  };
  std::ranges::for_each(kCommandOptions, add);
  std::ranges::for_each(OptionNames(), add);
  options.push_back({});
  return options;
}

[[noreturn]] void FailOnMissingValue(std::string_view word) {
  throw UsageError(fmt::format("option '{}' needs a value", word));
}

// `rest` is what follows "-M" in its word.
void ApplyDepfileOption(std::string_view rest, int count, char** words, Arguments& arguments) {
  const std::string name = fmt::format("M{}", rest.substr(0, 1));
  if (name != "MF" && name != "MT") return Apply(fmt::format("M{}", rest), "", arguments);
  if (rest.size() > 1) return Apply(name, rest.substr(1), arguments);
  if (optind == count) FailOnMissingValue(words[optind - 1]);
  Apply(name, words[optind++], arguments);
}

void Complete(Arguments& arguments) {
  if (arguments.help || arguments.version) return;
  if (arguments.files.empty() && arguments.manifest.empty()) throw UsageError("no input files");
  if (!arguments.files.empty() && !arguments.manifest.empty()) {
    throw UsageError(fmt::format("a batch takes its files from the manifest, but '{}' is given too",
                                 arguments.files.front().path));
  }
  if (!arguments.depfile.empty() || !arguments.depfile_target.empty()) arguments.depfiles = true;
  if (arguments.output.empty()) {
    if (arguments.depfiles) throw UsageError("a depfile needs outputs; give -o");
    return;
  }
  if (arguments.options.syntax_only) throw UsageError("--syntax-only writes nothing; leave out -o");
  if (arguments.manifest.empty() && arguments.output.ends_with('/')) {
    throw UsageError(fmt::format("-o takes the start of the outputs' names, such as '{}program'",
                                 arguments.output));
  }
  if (arguments.options.targets.empty()) arguments.options.targets = Options().targets;
}

std::string HelpLine(const OptionName& option) {
  constexpr size_t kColumn = 22;
  const bool one_dash = HasOneDash(option.name);
  const char* joint = option.value.empty() || option.name == "O" ? "" : one_dash ? " " : "=";
  std::string usage = fmt::format("{}{}{}", FlagOf(option.name), joint, option.value);
  if (usage.size() > kColumn) usage += '\n' + std::string(kColumn + 2, ' ');
  return fmt::format("  {:{}}  {}\n", usage, kColumn, option.help);
}

}  // namespace

void ParseArguments(int count, char** words, Arguments& arguments) {
  const std::vector<option> long_options = LongOptions();
  while (true) {
    const char* word = words[std::min(optind, count - 1)];
    const int code = getopt_long(count, words, kShortOptions, long_options.data(), nullptr);
    if (code == -1) break;
    const std::string_view value = optarg != nullptr ? optarg : "";
    switch (code) {
      case kFileArgument:
        arguments.files.push_back(InputFile::Parse(value));
        break;
      case ':':
        FailOnMissingValue(word);
      case '?':
        throw UsageError(fmt::format("unknown option '{}'", word));
      case 'h':
        arguments.help = true;
        break;
      case 'M':
        ApplyDepfileOption(value, count, words, arguments);
        break;
      case 'W':
        Apply(fmt::format("W{}", value), "", arguments);
        break;
      default:
        Apply(code >= kLongOption ? long_options[code - kLongOption].name
                                  : std::string(1, static_cast<char>(code)),
              value, arguments);
    }
  }
  while (optind < count) arguments.files.push_back(InputFile::Parse(words[optind++]));  // After --.
  Complete(arguments);
}

std::string HelpText() {
  std::string text = R"(Usage: glsl-link [options] FILE...
       glsl-link --batch MANIFEST -o FOLDER [options]

Links the stages of a GLSL program, optimises across them, and writes SPIR-V,
GLSL, HLSL, MSL, RDNA2 machine code or reflection. Without -o or --target it
only checks the program.

Files:
  NAME.vert               a file of that stage; likewise .tesc .tese .geom .frag
                          .comp .task .mesh, each also followed by .glsl
  NAME.glsl               a library, for each stage that calls into it
  STAGE:FILE              a file of that stage, such as frag:water.fs
  NAME.spv                a SPIR-V stage or library

Options of a program:
)";
  for (const OptionName& option : OptionNames()) text += HelpLine(option);
  text += "\nOptions of the run:\n";
  for (const OptionName& option : kCommandOptions) text += HelpLine(option);
  return text + R"(
Exit status:
  0 success; 1 bad usage or file; 2 compile error; 3 link error;
  4 a target cannot express the program
)";
}

}  // namespace glsl_link::cli
