#include "ir/read/glsl/wording.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <vector>

#include "ir/read/glsl/tokens.h"

namespace glsl_link::ir::glsl {
namespace {

struct Rewording {
  std::string_view start;  // Of glslang's reason, with its detail after it.
  std::string_view rule;
  // {0} is the subject, {1} the detail, {2} the language, and {3} and {4} the types in the detail.
  std::string_view text;
};

// clang-format off
constexpr Rewording kRewordings[] = {
    {"cannot convert from", "type", "cannot convert '{3}' to '{4}'"},
    {"cannot convert parameter", "type", "cannot convert an argument from '{3}' to '{4}'"},
    {"wrong operand types", "type", "invalid operands to '{0}' ('{3}' and '{4}')"},
    {"wrong operand type no operation", "type", "invalid operand to '{0}' ('{3}')"},
    {"boolean expression expected", "type", "the condition must be a 'bool'"},
    {"scalar integer expression required", "type", "expected a scalar integer"},
    {"left of '[' is not", "type", "only an array, a matrix or a vector can be indexed"},
    {"type does not match, or is not", "type", "the value does not have the function's return type"},
    {"cannot convert return value", "type", "the value does not have the function's return type"},
    {"void function cannot return", "type", "a void function cannot return a value"},
    {"non-void function must return", "type", "this function must return a value"},
    {"function does not return a value", "type", "function '{1}' never returns a value"},
    {"non-matching or non-convertible constant", "type",
     "the initializer does not have the variable's type"},
    {"global const initializers must", "constant", "the initializer of a global 'const' must be constant"},
    {"uniform initializers must", "constant", "the initializer of a uniform must be constant"},
    {"not enough data provided", "type", "too few components for this constructor"},
    {"too many arguments", "type", "too many arguments for this constructor"},
    {"Number of constructor parameters", "type", "the constructor needs one argument for each member"},
    {"illegal use of type 'void'", "type", "'{0}' cannot have the type 'void'"},
    {"duplicate member name", "member", "there is a member named '{1}' already"},
    {"no such field in structure", "member", "no member named '{0}'"},
    {"vector swizzle selection out of range", "member", "'.{0}' selects a component that the vector lacks"},
    {"unknown swizzle selection", "member", "'.{0}' is not a swizzle"},
    {"vector swizzle selectors not from the same set", "member", "'.{0}' mixes xyzw, rgba and stpq"},
    {"vector swizzle too long", "member", "'.{0}' selects more than four components"},
    {"does not apply to this type", "member", "no member named '{0}' in this type"},
    {"l-value required (", "assignment", "cannot assign here {1}"},
    {"l-value required \"", "assignment", "cannot assign to {1}"},
    {"l-value required", "assignment", "this expression cannot be assigned to"},
    {"Non-L-value", "assignment", "an 'out' or 'inout' argument must be assignable"},
    {"redefinition", "redefinition", "redefinition of '{0}'"},
    {"function already has a body", "redefinition", "redefinition of '{0}'"},
    {"function name is redeclaration", "redefinition", "'{0}' is already the name of something else"},
    {"Reserved word", "reserved-word", "'{0}' is a reserved word in {2}"},
    {"identifiers starting with", "reserved-word", "'{0}' cannot be declared: names that start with 'gl_' are reserved"},
    {"not supported for this version", "version", "'{0}' needs a later version than {2}, or an extension"},
    {"not supported with this profile", "version", "'{0}' is not available in {2}"},
    {"no longer supported in", "version", "'{0}' has been removed from {2}"},
    {"not supported in this stage", "stage", "'{0}' is not available in a {1} shader"},
    {"needs extension", "extension", "'{0}' needs the extension {1}"},
    {"requires SPIR-V 1.3", "target-env", "'{0}' needs --target-env=vulkan1.1 or later"},
    {"not supported for current targeted", "target-env", "'{0}' needs a later --target-env"},
    {"not allowed when using GLSL for Vulkan", "dialect", "the Vulkan dialect does not allow {0}"},
    {"not allowed when generating SPIR-V", "dialect", "the Vulkan dialect does not allow '{0}'"},
    {"only allowed when", "dialect", "the OpenGL dialect does not allow '{0}'"},
    {"type requires declaration of default precision", "precision",
     "'{0}' has no precision here; write one, or add a line such as 'precision mediump {0};'"},
    {"unrecognized layout identifier", "layout", "unknown layout qualifier '{0}', or one that needs a value"},
    {"there is no such layout identifier", "layout", "unknown layout qualifier '{0}'"},
    {"array must be declared with a size before using", "array-size",
     "'length()' needs an array with a declared size"},
    {"array must be", "array-size", "{1}"},
    {"array index out of range", "index", "{1}"},
    {"vector index out of range", "index", "{1}"},
    {"matrix index out of range", "index", "{1}"},
    {"index out of range", "index", "{1}"},
};
// clang-format on

std::string_view Trim(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  return text.substr(0, text.find_last_not_of(" :.") + 1);
}

// " temp highp 2-element array of 3-component vector of int" is "ivec3[2]".
std::string ShortTypeName(std::string_view description) {
  std::string shape;
  std::string dimensions;
  std::string_view last;
  description = description.substr(0, description.find_first_of("{("));
  for (size_t start = 0; start < description.size();) {
    const size_t end = std::min(description.find(' ', start), description.size());
    const std::string_view word = description.substr(start, end - start);
    start = end + 1;
    if (word.ends_with("-element"))
      dimensions += fmt::format("[{}]", word.substr(0, word.find('-')));
    if (word.ends_with("-component")) shape = fmt::format("vec{}", word[0]);
    if (word.size() == 3 && word[1] == 'X') {
      shape = word[0] == word[2] ? fmt::format("mat{}", word[0])
                                 : fmt::format("mat{}x{}", word[0], word[2]);
    }
    // The name of a built-in, which follows its type, starts with a capital.
    if (!word.empty() && std::islower(static_cast<unsigned char>(word[0])) != 0) last = word;
  }
  if (shape.empty()) return fmt::format("{}{}", last == "structure" ? "struct" : last, dimensions);
  std::string prefix(last == "float" ? "" : last.substr(0, 1));
  std::ranges::copy_if(last, std::back_inserter(prefix),
                       [](char letter) { return letter >= '0' && letter <= '9'; });
  return prefix + shape + dimensions;
}

// glslang quotes each type with a blank after the quote, or puts a lone one after "of type".
std::vector<std::string> TypesIn(std::string_view detail) {
  std::vector<std::string> types;
  for (size_t open = detail.find('\''); open != std::string_view::npos;
       open = detail.find('\'', open + 1)) {
    const size_t close = detail.find('\'', open + 1);
    if (close == std::string_view::npos) break;
    const std::string_view quoted = detail.substr(open + 1, close - open - 1);
    if (quoted.starts_with(' ') || quoted.starts_with("layout"))
      types.push_back(
          ShortTypeName(quoted.substr(quoted.starts_with(' ') ? 0 : quoted.find(')') + 1)));
    open = close;
  }
  if (const size_t lone = detail.find("of type ");
      types.empty() && lone != std::string_view::npos) {
    types.push_back(ShortTypeName(detail.substr(lone + 8)));
  }
  types.resize(2);
  return types;
}

}  // namespace

Wording Reword(const Complaint& complaint, std::string_view language) {
  const std::string_view subject = Trim(complaint.subject);
  std::string detail(Trim(complaint.detail));
  std::string whole(Trim(fmt::format("{} {}", Trim(complaint.reason), detail)));
  for (const Rewording& rewording : kRewordings) {
    if (!whole.starts_with(rewording.start)) continue;
    const std::vector<std::string> types = TypesIn(detail);
    std::ranges::replace(detail, '"', '\'');
    return {rewording.rule, fmt::format(fmt::runtime(rewording.text), subject, detail, language,
                                        types[0], types[1])};
  }
  std::ranges::replace(whole, '"', '\'');
  return {"compile", subject.empty() ? whole : fmt::format("'{}': {}", subject, whole)};
}

std::string ExpectedTokens(std::string_view message) {
  constexpr std::string_view kGrammarNames[] = {
#define X(kind, spelling, token) #token,
      GLSL_LINK_PUNCTUATION(X)
#undef X
  };
  constexpr std::string_view kLead = "expecting ";
  const size_t lead = message.find(kLead);
  std::string expected;
  for (size_t start = lead == std::string_view::npos ? message.size() : lead + kLead.size();
       start < message.size();) {
    const size_t end = std::min(message.find(" or ", start), message.size());
    std::string name(message.substr(start, end - start));
    start = end + 4;
    const size_t kind = std::ranges::find(kGrammarNames, name) - kGrammarNames;
    std::ranges::transform(name, name.begin(),
                           [](unsigned char letter) { return std::tolower(letter); });
    expected += expected.empty() ? "" : " or ";
    expected +=
        name == "identifier"
            ? "a name"
            : fmt::format("'{}'", kind < std::size(kGrammarNames) ? kPunctuation[kind] : name);
  }
  return expected;
}

}  // namespace glsl_link::ir::glsl
