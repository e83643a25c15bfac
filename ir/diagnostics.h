// Errors and warnings, as data. Nothing below the command prints them.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "ir/source.h"

namespace glsl_link::ir {

enum class Severity : uint8_t { kWarning, kError };

struct Diagnostic {
  struct Note {
    Position position;
    std::string text;
  };

  Severity severity = Severity::kError;
  std::string_view rule;  // A string literal, such as "varying-type".
  Position position;
  std::string text;
  std::vector<Note> notes;

  Diagnostic& AddNote(Position where, std::string note);
};

class Diagnostics {
 public:
  // The reference is good until the next diagnostic is added.
  Diagnostic& Error(std::string_view rule, Position position, std::string text);
  Diagnostic& Warning(std::string_view rule, Position position, std::string text);
  Diagnostic& Add(Diagnostic diagnostic);
  // Keeps alive a file that positions point at, where no Unit may come to own it.
  void Keep(std::shared_ptr<const SourceFile> file) { files_.push_back(std::move(file)); }

  bool HasErrors() const { return error_count_ > 0; }
  size_t error_count() const { return error_count_; }
  const std::vector<Diagnostic>& all() const { return all_; }

 private:
  std::vector<Diagnostic> all_;
  std::vector<std::shared_ptr<const SourceFile>> files_;
  size_t error_count_ = 0;
};

}  // namespace glsl_link::ir
