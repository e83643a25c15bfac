#include "ir/diagnostics.h"

namespace glsl_link::ir {

Diagnostic& Diagnostic::AddNote(Position where, std::string note) {
  notes.push_back({where, std::move(note)});
  return *this;
}

Diagnostic& Diagnostics::Error(std::string_view rule, Position position, std::string text) {
  return Add({Severity::kError, rule, position, std::move(text)});
}

Diagnostic& Diagnostics::Warning(std::string_view rule, Position position, std::string text) {
  return Add({Severity::kWarning, rule, position, std::move(text)});
}

Diagnostic& Diagnostics::Add(Diagnostic diagnostic) {
  error_count_ += diagnostic.severity == Severity::kError ? 1 : 0;
  return all_.emplace_back(std::move(diagnostic));
}

}  // namespace glsl_link::ir
