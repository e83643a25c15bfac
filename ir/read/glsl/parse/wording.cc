#include "ir/read/glsl/parse/wording.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <span>
#include <vector>

#include "ir/read/glsl/name_list.h"
#include "ir/read/glsl/preprocess/tokens.h"

namespace glsl_link::ir::glsl {
namespace {

struct Rewording {
  std::string_view start;  // Of glslang's reason, with its detail after it.
  std::string_view rule;
  // {0} is the subject, {1} the detail, {2} the language, {3} and {4} the types in the detail, and
  // {5} the subject as the name of a feature.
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
    {"entry point cannot return", "type", "'main' must return 'void'"},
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
    {"does not operate on this type", "member", "only an array, a vector or a matrix has a 'length()'"},
    {"does not apply to this type", "member", "no member named '{0}' in this type"},
    {"l-value of swizzle cannot", "assignment", "cannot assign to a swizzle that repeats a component"},
    {"l-value required (", "assignment", "cannot assign here {1}"},
    {"l-value required \"", "assignment", "cannot assign to {1}"},
    {"l-value required", "assignment", "this expression cannot be assigned to"},
    {"Non-L-value", "assignment", "an 'out' or 'inout' argument must be assignable"},
    {"can't use function syntax", "call", "'{0}' is a variable here, which hides any function of that name"},
    {"argument cannot drop memory", "call", "a '{0}' argument needs a parameter that is '{0}' too"},
    {"cannot be used (maybe an instance", "undeclared", "'{0}' names a block, whose members go by its instance name, or by their own if it has none"},
    {"can't read from gl_WorkGroupSize", "layout", "'gl_WorkGroupSize' needs a line such as 'layout(local_size_x = 64) in;' before it, in this file"},
    {"must be qualified as flat", "qualifier", "an integer or a double cannot be interpolated, so it must be 'flat'"},
    {"cannot be bool", "type", "an input or an output cannot be or hold a 'bool'"},
    {"type must be an array", "type", "'{1}' must be an array, with an element for each vertex"},
    {"sampler/image types can only", "type", "a sampler or an image must be a uniform or a parameter"},
    {"non-uniform struct contains a sampler", "type", "a struct that holds a sampler or an image must be a uniform or a parameter"},
    {"redefinition", "redefinition", "redefinition of '{0}'"},
    {"function already has a body", "redefinition", "redefinition of '{0}'"},
    {"function name is redeclaration", "redefinition", "'{0}' is already the name of something else"},
    {"Reserved word", "reserved-word", "'{0}' is a reserved word in {2}"},
    {"identifiers starting with", "reserved-word", "'{0}' cannot be declared: names that start with 'gl_' are reserved"},
    {"not supported for this version", "version", "{5} needs a later version than {2}, or an extension"},
    {"needs version", "version", "{5} needs {1}, but this is {2}"},
    {"not supported with this profile", "version", "{5} is not available in {2}"},
    {"no longer supported in", "version", "'{0}' has been removed from {2}"},
    {"not supported in this stage", "stage", "{5} is not available in a {1} shader"},
    {"needs extension", "extension", "{5} needs {1}"},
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

// What goes with the names in a list (see ListHas).
struct Phrase {
  std::string_view names;
  std::string_view text;
};

// For the features whose names in glslang would puzzle a reader.
constexpr Phrase kFeaturePhrases[] = {
    {"in for stage inputs", "'in' at file scope"},
    {"out for stage outputs", "'out' at file scope"},
    {"location qualifier on input", "'location' on this input"},
    {"location qualifier on output", "'location' on this output"},
    {"* shaders", "this stage"},
    {"variable indexing sampler array", "indexing an array of samplers with a variable"},
    {"variable indexing *block array", "indexing an array of blocks with a variable"},
    {"variable index", "indexing an unsized array with a variable"},
    {"std430 requires*", "'std430' on a uniform block"},
    {"image variables not declared*", "an image with neither a format nor 'writeonly'"},
    {"if the verison is 150*", "a vertex stream"},
    {"non-constant global initializer*", "a global's initializer that is not constant"},
    {"*16,*8,*16 types,*8 types,*buffer storage,*-bit type,*-bit arrays not supported,*vector types",
     "any use of an 8-bit or 16-bit value but loading, storing and converting it"},
};

constexpr Phrase kKeywordExtensions[] = {
    {"*8_t,*16_t,*32_t,*64_t,f16*,f32*,f64*,i8*,i16*,i32*,i64*,u8*,u16*,u32*,u64*",
     "GL_EXT_shader_explicit_arithmetic_types"},
    {"nonuniformEXT", "GL_EXT_nonuniform_qualifier"},
    {"demote", "GL_EXT_demote_to_helper_invocation"},
    {"accelerationStructureEXT,rayQueryEXT", "GL_EXT_ray_query"},
    {"samplerExternalOES", "GL_OES_EGL_image_external"},
};

constexpr Phrase kReplacements[] = {
    {"gl_VertexID", "; see 'gl_VertexIndex'"},
    {"gl_InstanceID", "; see 'gl_InstanceIndex'"},
    {"gl_VertexIndex", "; see 'gl_VertexID'"},
    {"gl_InstanceIndex", "; see 'gl_InstanceID'"},
    {"gl_FragColor,gl_FragData", "; declare an 'out' variable"},
    {"texture1D,texture2D,texture3D,textureCube,shadow1D,shadow2D", "; see 'texture'"},
    {"texture", "; see 'texture2D' and 'textureCube'"},
    {"gl_ModelView*,gl_Projection*,gl_Normal*,gl_Vertex,gl_*Color,gl_MultiTexCoord*,gl_TexCoord,ftransform",
     "; it belongs to the compatibility profile"},
};
// clang-format on

std::string_view FindPhrase(std::span<const Phrase> phrases, std::string_view name) {
  const auto found = std::ranges::find_if(
      phrases, [&](const Phrase& phrase) { return ListHas(phrase.names, name); });
  return found != phrases.end() ? found->text : "";
}

std::string FeatureName(std::string_view subject) {
  if (subject.find(' ') == std::string_view::npos) return fmt::format("'{}'", subject);
  const std::string_view phrase = FindPhrase(kFeaturePhrases, subject);
  return std::string(phrase.empty() ? subject : phrase);
}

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
  const std::string_view subject = complaint.subject == ":" ? "?:" : Trim(complaint.subject);
  std::string detail(Trim(complaint.detail));
  std::string whole(Trim(fmt::format("{} {}", Trim(complaint.reason), detail)));
  for (const Rewording& rewording : kRewordings) {
    if (!whole.starts_with(rewording.start)) continue;
    const std::vector<std::string> types = TypesIn(detail);
    if (types[0] == "struct" && types[1] == "struct" && subject != "?:")
      return {rewording.rule, "these are structs of different types"};
    std::ranges::replace(detail, '"', '\'');
    return {rewording.rule, fmt::format(fmt::runtime(rewording.text), subject, detail, language,
                                        types[0], types[1], FeatureName(subject))};
  }
  // A lone word after the reason is a name.
  if (!complaint.reason.empty() && !detail.empty() &&
      detail.find_first_of(" '\"") == std::string::npos)
    whole = fmt::format("{} '{}'", Trim(complaint.reason), detail);
  std::ranges::replace(whole, '"', '\'');
  return {"compile", subject.empty() ? whole : fmt::format("'{}': {}", subject, whole)};
}

Wording WordLaterKeyword(std::string_view keyword, std::string_view language) {
  const std::string_view extension = FindPhrase(kKeywordExtensions, keyword);
  if (extension.empty()) return Reword({"not supported for this version", keyword}, language);
  return {"extension", fmt::format("'{}' needs the extension {}", keyword, extension)};
}

std::string_view ReplacementAdvice(std::string_view built_in) {
  return FindPhrase(kReplacements, built_in);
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
