#include "ir/read/glsl/report.h"

#include <fmt/core.h>

#include <utility>

#include "ir/read/glsl/bounds.h"

namespace glsl_link::ir::glsl {

Diagnostic& Report::Error(std::string_view rule, Position position, std::string text) {
  if (stopped_ || muted_) return ignored_ = {};
  if (++error_count_ > kMaxErrors) {
    stopped_ = true;
    rule = "source-limit";
    text = fmt::format("stopping after {} errors", kMaxErrors);
  }
  return all_.emplace_back(Diagnostic{Severity::kError, rule, position, std::move(text)});
}

Diagnostic& Report::Warning(std::string_view rule, Position position, std::string text) {
  if (stopped_ || muted_ || all_.size() - error_count_ >= kMaxErrors) return ignored_ = {};
  return all_.emplace_back(Diagnostic{Severity::kWarning, rule, position, std::move(text)});
}

Diagnostic& Report::Fatal(std::string_view rule, Position position, std::string text) {
  Diagnostic& diagnostic = Error(rule, position, std::move(text));
  stopped_ = true;
  return diagnostic;
}

void Report::Exceeded(Position position, std::string_view what, size_t bound) {
  Fatal("source-limit", position, fmt::format("{} exceeds the limit of {}", what, bound));
}

}  // namespace glsl_link::ir::glsl
