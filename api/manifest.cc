#include "api/manifest.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "api/files/files.h"
#include "api/files/json.h"
#include "api/link/report.h"
#include "api/options.h"
#include "ir/limits.h"

namespace glsl_link {
namespace {

constexpr int kManifestVersion = 1;
constexpr size_t kMostPermutations = 250'000;
constexpr std::string_view kProgramMembers[] = {"name", "files", "defines", "permutations"};

// Calls `visit` with each macro of the permutation, and its value.
template <typename Visit>
void ForEachChoice(const ProgramPlan& program, size_t permutation, const Visit& visit) {
  size_t stride = program.permutation_count();
  for (const ProgramPlan::Axis& axis : program.axes) {
    stride /= axis.values.size();
    visit(axis.macro, axis.values[permutation / stride % axis.values.size()]);
  }
}

bool StaysInsideFolder(std::string_view name) {
  const std::string path = fmt::format("/{}/", name);
  return std::ranges::none_of(std::initializer_list<const char*>{"//", "/./", "/../"},
                              [&](const char* part) { return path.find(part) != path.npos; });
}

class ManifestReader {
 public:
  ManifestReader(std::string_view path, const Options& defaults)
      : folder_(FolderOf(path)), defaults_(defaults) {}

  std::vector<ProgramPlan> Read(const Json& root) {
    root.CheckVersion(kManifestVersion);
    root.AllowOnly({"version", "programs"});
    std::vector<ProgramPlan> programs;
    for (const Json& object : root.At("programs").Elements()) {
      programs.push_back(ReadProgram(object));
      ClaimNames(programs.back(), object.At("name"));
    }
    return programs;
  }

 private:
  std::string Resolve(const std::string& path) const {
    return path.starts_with('/') ? path : folder_ + path;
  }

  ProgramPlan ReadProgram(const Json& object) {
    ProgramPlan program = {.name = object.At("name").String(), .options = defaults_};
    for (const Json& file : object.At("files").Elements()) {
      InputFile& input = program.files.emplace_back(InputFile::Parse(file.String()));
      input.path = Resolve(input.path);
    }
    // The order of an object's members means nothing in JSON, so it must change no output.
    for (const Json& member : object.Members()) {
      if (std::ranges::count(kProgramMembers, member.key) == 0) ReadOption(member, program.options);
    }
    if (const Json* defines = object.Find("defines")) {
      for (const Json& macro : defines->Members()) {
        program.options.defines[macro.key] = MacroValue(macro);
      }
    }
    if (const Json* permutations = object.Find("permutations")) {
      for (const Json& axis : permutations->Members()) AddAxis(axis, program);
      std::ranges::sort(program.axes, {}, &ProgramPlan::Axis::macro);
    }
    return program;
  }

  static const std::string& ScalarText(const Json& value) {
    return value.kind == Json::Kind::kNumber ? value.text : value.String();
  }

  static std::optional<std::string> MacroValue(const Json& value) {
    if (value.kind == Json::Kind::kNull) return std::nullopt;
    if (value.kind == Json::Kind::kBool) return value.Bool() ? "1" : "0";
    return ScalarText(value);
  }

  void AddAxis(const Json& values, ProgramPlan& program) const {
    ProgramPlan::Axis& axis = program.axes.emplace_back(ProgramPlan::Axis{values.key});
    for (const Json& value : values.Elements()) axis.values.push_back(MacroValue(value));
    if (axis.values.empty()) values.Fail(fmt::format("'{}' has no values", values.key));
    if (names_.size() + program.permutation_count() > kMostPermutations) {
      values.Fail(fmt::format("a batch may have at most {} permutations", kMostPermutations));
    }
  }

  void ReadOption(const Json& member, Options& options) const {
    const std::span<const OptionName> names = OptionNames();
    const auto option = std::ranges::find(names, member.key, &OptionName::name);
    if (option == names.end()) {
      member.Fail(
          fmt::format("unknown member '{}'; a program takes 'name', 'files', 'defines', "
                      "'permutations' and options such as 'target' or 'I'",
                      member.key));
    }
    if (member.key == "target") options.targets.clear();
    if (option->value.empty()) {
      SetOption(options, member.key, member.Bool() ? "true" : "false");
    } else if (member.kind == Json::Kind::kArray) {
      for (const Json& value : member.items) SetValue(member.key, value, options);
    } else {
      SetValue(member.key, member, options);
    }
  }

  void SetValue(const std::string& name, const Json& value, Options& options) const {
    std::string text = ScalarText(value);
    if (name == "I" || (name == "limits" && !ir::Limits::FromProfile(text))) text = Resolve(text);
    if (const std::optional<std::string> fault = SetOption(options, name, text)) value.Fail(*fault);
  }

  void ClaimNames(const ProgramPlan& program, const Json& name) {
    if (!StaysInsideFolder(program.name)) {
      name.Fail(fmt::format("'{}' is no path inside the folder of the outputs", program.name));
    }
    for (size_t index = 0; index < program.permutation_count(); ++index) {
      const auto [claimed, is_new] = names_.insert(program.NameOf(index));
      if (!is_new) name.Fail(fmt::format("two programs would be named '{}'", *claimed));
    }
  }

  std::string folder_;
  const Options& defaults_;
  std::set<std::string> names_;
};

}  // namespace

InputFile InputFile::Parse(std::string_view argument) {
  const size_t colon = argument.find(':');
  if (colon != std::string_view::npos) {
    if (const std::optional<Stage> stage = StageOfSuffix(argument.substr(0, colon))) {
      return {std::string(argument.substr(colon + 1)), stage};
    }
  }
  return {std::string(argument)};
}

size_t ProgramPlan::permutation_count() const {
  size_t count = 1;
  for (const Axis& axis : axes) count *= axis.values.size();
  return count;
}

std::string ProgramPlan::NameOf(size_t permutation) const {
  std::string choices;
  ForEachChoice(*this, permutation, [&](const std::string& macro, const auto& value) {
    if (value) choices += fmt::format(".{}{}{}", macro, value->empty() ? "" : "-", *value);
  });
  const auto is_awkward = [](unsigned char character) {
    return !std::isalnum(character) && character != '.' && character != '-';
  };
  std::ranges::replace_if(choices, is_awkward, '_');
  return name + choices;
}

Options ProgramPlan::OptionsOf(size_t permutation) const {
  Options chosen = options;
  ForEachChoice(*this, permutation, [&](const std::string& macro, const auto& value) {
    chosen.defines[macro] = value;
  });
  return chosen;
}

std::optional<std::vector<ProgramPlan>> ParseManifest(const Source& file, const Options& defaults,
                                                      std::vector<Diagnostic>& diagnostics) {
  std::optional<std::vector<ProgramPlan>> programs;
  ir::Diagnostics faults;
  ReadJson(file, "manifest", faults,
           [&](const Json& root) { programs = ManifestReader(file.name, defaults).Read(root); });
  diagnostics = Report(faults);
  return programs;
}

}  // namespace glsl_link
