#include "api/options.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "api/glsl_link.h"

namespace glsl_link {
namespace {

bool AppendList(std::string_view text, std::vector<std::string>& list) {
  for (size_t start = 0; start <= text.size();) {
    const size_t end = std::min(text.find(',', start), text.size());
    if (end == start) return false;
    list.emplace_back(text.substr(start, end - start));
    start = end + 1;
  }
  return true;
}

// `names` are in the order of the enumerators.
template <typename Enum, typename Field>
bool Choose(std::string_view text, std::initializer_list<std::string_view> names, Field& field) {
  const auto* found = std::ranges::find(names, text);
  if (found == names.end()) return false;
  field = static_cast<Enum>(found - names.begin());
  return true;
}

template <auto kField>
bool SetDialect(Options& options, std::string_view text) {
  return Choose<Dialect>(text, {"vulkan", "opengl"}, options.*kField);
}

bool SetEnvironment(Options& options, std::string_view text) {
  if (text == "vulkan") text = "vulkan1.0";  // glslc's other spellings.
  if (text == "opengl4.5") text = "opengl";
  return Choose<Environment>(text, {"vulkan1.0", "vulkan1.1", "vulkan1.2", "vulkan1.3", "opengl"},
                             options.environment);
}

bool SetLevel(Options& options, std::string_view text) {
  return Choose<int>(text.empty() ? "1" : text, {"0", "1", "2"}, options.optimization);
}

bool Define(Options& options, std::string_view text) {
  const size_t equals = std::min(text.find('='), text.size());
  options.defines[std::string(text.substr(0, equals))] =
      text.substr(std::min(equals + 1, text.size()));
  return equals > 0;
}

bool Undefine(Options& options, std::string_view text) {
  options.defines[std::string(text)] = std::nullopt;
  return !text.empty();
}

bool AddIncludePath(Options& options, std::string_view text) {
  options.include_paths.emplace_back(text);
  return !text.empty();
}

bool SetLimits(Options& options, std::string_view text) {
  options.limits = text;
  return !text.empty();
}

template <auto kField>
bool SetList(Options& options, std::string_view text) {
  return AppendList(text, options.*kField);
}

template <auto kField>
bool SetNumber(Options& options, std::string_view text) {
  const char* end = text.data() + text.size();
  const std::from_chars_result result = std::from_chars(text.data(), end, options.*kField);
  return result.ec == std::errc() && result.ptr == end;
}

template <auto kField, bool kValue = true>
bool SetFlag(Options& options, std::string_view text) {
  options.*kField = text == "false" ? !kValue : kValue;
  return text.empty() || text == "true" || text == "false";
}

struct OptionSetter : OptionName {
  bool (*set)(Options&, std::string_view);
};

constexpr OptionSetter kOptionSetters[] = {
    {{"target", "LIST", "spirv, glsl, glsl330, essl300, hlsl50, msl21, gfx1030, json, header"},
     SetList<&Options::targets>},
    {{"target-env", "vulkan1.0|vulkan1.1|vulkan1.2|vulkan1.3|opengl",
      "where the SPIR-V will run (default vulkan1.0)"},
     SetEnvironment},
    {{"dialect", "vulkan|opengl", "the rules that the sources follow (default: by #version)"},
     SetDialect<&Options::dialect>},
    {{"O", "0|1|2", "link only; optimise exactly (default); also move code across stages"},
     SetLevel},
    {{"D", "NAME[=VALUE]", "define a macro"}, Define},
    {{"U", "NAME", "undefine a macro"}, Undefine},
    {{"I", "FOLDER", "look for includes there too"}, AddIncludePath},
    {{"syntax-only", "", "only compile each file, which need not be a whole stage"},
     SetFlag<&Options::syntax_only>},
    {{"g", "", "keep source lines and the names of locals"}, SetFlag<&Options::debug_info>},
    {{"S", "", "write assembly beside each binary"}, SetFlag<&Options::listings>},
    {{"w", "", "give no warnings"}, SetFlag<&Options::warnings, false>},
    {{"Werror", "", "make warnings errors"}, SetFlag<&Options::warnings_are_errors>},
    {{"separable", "", "follow OpenGL's rules for separable programs"},
     SetFlag<&Options::separable>},
    {{"xfb", "NAME,...", "capture these outputs with transform feedback"},
     SetList<&Options::captured>},
    {{"keep", "NAME,...", "leave these varyings alone"}, SetList<&Options::keep>},
    {{"limits", "NAME|FILE", "the device's limits, such as webgl2"}, SetLimits},
    {{"clip", "vulkan|opengl", "reproduce that API's clip space on every target"},
     SetDialect<&Options::clip>},
    {{"vgpr-limit", "N", "the vector registers that gfx1030 code may use"},
     SetNumber<&Options::vgpr_limit>},
    {{"sgpr-limit", "N", "the scalar registers that gfx1030 code may use"},
     SetNumber<&Options::sgpr_limit>},
    {{"explain", "", "print what became of each varying, and why"}, SetFlag<&Options::explain>},
    {{"dump-ir", "", "print the IR after each pass"}, SetFlag<&Options::dump_ir>},
    {{"time-report", "", "print the time of each phase"}, SetFlag<&Options::time_phases>},
    {{"validate-ir", "", "check the IR after each pass"}, SetFlag<&Options::validate_ir>},
};

constexpr auto kOptionNames = [] {
  std::array<OptionName, std::size(kOptionSetters)> names;
  std::copy_n(kOptionSetters, names.size(), names.begin());
  return names;
}();

}  // namespace

std::span<const OptionName> OptionNames() { return kOptionNames; }

std::string FlagOf(std::string_view name) {
  const bool one_dash = name.size() == 1 || name.starts_with('M') || name.starts_with('W');
  return fmt::format("{}{}", one_dash ? "-" : "--", name);
}

std::string BadValueMessage(const OptionName& option, std::string_view value) {
  std::string_view wanted = option.value;
  if (wanted.empty()) wanted = "true or false";
  if (wanted == "N" || wanted == "MIB") wanted = "a positive number";
  return fmt::format("option '{}' takes {}, not '{}'", FlagOf(option.name), wanted, value);
}

std::optional<std::string> SetOption(Options& options, std::string_view name,
                                     std::string_view value) {
  const auto* option = std::ranges::find(kOptionSetters, name, &OptionName::name);
  if (option == std::end(kOptionSetters)) return fmt::format("unknown option '{}'", FlagOf(name));
  if (option->set(options, value)) return std::nullopt;
  return BadValueMessage(*option, value);
}

}  // namespace glsl_link
