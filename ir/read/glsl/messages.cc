#include <fmt/core.h>

#include <cstdarg>

#include "ir/read/glsl/parser.h"
namespace glsl_link::ir::glsl {
size_t Parser::TokenAt(const Location& location) const {
  return location.column > 0 ? TokenOf(location) : std::max<size_t>(next_token_, 1) - 1;
}
Position Parser::PositionAt(const Location& location) const {
  return directive_ != nullptr ? directive_->position : source_.tokens[TokenAt(location)].position;
}
void Parser::ParserError(const char* message) { report_.Fatal("syntax", PositionAt({}), message); }
void Parser::ReportUnavailable(const Directive& directive) {
  const std::string text = fmt::format("extension '{}' is not supported", directive.words[0]);
  directive.words[1] == "require" ? report_.Fatal("extension", directive.position, text)
                                  : report_.Warning("extension", directive.position, text);
}
void Parser::error(const Location& location, const char* reason, const char* subject,
                   const char* format, ...) {
  char detail[2048];
  va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(detail, sizeof(detail), format, arguments);
  va_end(arguments);
  if (IsBackported(subject) || std::string_view(subject) == "extraneous semicolon") return;
  report_.Error("compile", PositionAt(location),
                fmt::format("'{}': {} {}", subject, reason, detail));
}
void Parser::warn(const Location& location, const char* reason, const char* subject, const char*,
                  ...) {
  report_.Warning("compile", PositionAt(location), fmt::format("'{}': {}", subject, reason));
}
}  // namespace glsl_link::ir::glsl
