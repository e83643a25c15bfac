// Collects one compile's diagnostics, and knows when to give up.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "ir/diagnostics.h"

namespace glsl_link::ir::glsl {

class Report {
 public:
  enum class Phase : uint8_t { kPreprocess, kParse, kTranslate };

  // The reference is good until the next diagnostic.
  Diagnostic& Error(std::string_view rule, Position position, std::string text);
  Diagnostic& Warning(std::string_view rule, Position position, std::string text);
  // An error after which the rest of the source would only give noise.
  Diagnostic& Fatal(std::string_view rule, Position position, std::string text);
  // A fatal error for a bound of bounds.h, such as ("include depth", 64).
  void Exceeded(Position position, std::string_view what, size_t bound);

  // A compile ends with the first phase that has an error.
  Phase phase() const { return phase_; }
  void Enter(Phase phase) { phase_ = phase; }

  bool failed() const { return error_count_ > 0; }
  bool stopped() const { return stopped_; }
  // For the part of a source that an earlier parse has reported on.
  void set_muted(bool muted) { muted_ = muted; }
  std::vector<Diagnostic>& all() { return all_; }

 private:
  std::vector<Diagnostic> all_;
  Diagnostic ignored_;
  Phase phase_ = Phase::kPreprocess;
  size_t error_count_ = 0;
  bool stopped_ = false;
  bool muted_ = false;
};

}  // namespace glsl_link::ir::glsl
