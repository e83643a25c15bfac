// The words of the front end's messages.
#pragma once

#include <string>
#include <string_view>

namespace glsl_link::ir::glsl {

// One of glslang's messages, in its three parts.
struct Complaint {
  std::string_view reason;   // "cannot convert from…"; or empty, with the reason in `detail`.
  std::string_view subject;  // Mostly a name or an operator.
  std::string_view detail;
};

struct Wording {
  std::string_view rule;
  std::string text;
};

// `language` is the source's: "GLSL 3.30".
Wording Reword(const Complaint& complaint, std::string_view language);

// For a keyword of a later version or of an extension.
Wording WordLaterKeyword(std::string_view keyword, std::string_view language);

// What to write for a built-in that the language lacks: "; see 'texture'". May be empty.
std::string_view ReplacementAdvice(std::string_view built_in);

// What bison's "syntax error, unexpected X, expecting Y or Z" expects: "',' or ';'". May be empty.
std::string ExpectedTokens(std::string_view message);

}  // namespace glsl_link::ir::glsl
