// All that the command prints.
#pragma once

#include <exception>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "api/files/archive.h"
#include "api/glsl_link.h"
#include "cli/arguments.h"

namespace glsl_link::cli {

// Any thread may print, but only one at a time may report. It never throws: a failure to print is
// kept for the end of the run, so that a closed pipe costs no output file.
class Console {
 public:
  explicit Console(const Arguments& arguments);

  void Print(std::string_view text);  // To standard output.
  void PrintTimings(const std::vector<Timing>& timings);

  // Leaves out a diagnostic that an earlier permutation gave. `program`, if any, is named in a
  // note.
  void Report(std::vector<Diagnostic> diagnostics, const std::string& program = "");
  void ForgetDiagnostics() { reported_.clear(); }

  // Only on a terminal. The next text takes its place.
  void StartProgress(size_t steps);
  void AdvanceProgress();

  // Reports the failure to print, if there was one.
  Status Finish();

 private:
  void Write(int descriptor, std::string_view text);

  bool is_terminal_;
  DiagnosticFormat format_;
  std::set<Digest> reported_;

  std::recursive_mutex mutex_;
  size_t steps_ = 0, steps_done_ = 0;
  std::optional<size_t> shown_percent_;
  std::optional<std::string> fault_;
};

Diagnostic ErrorOf(std::string rule, const std::exception& error);

}  // namespace glsl_link::cli
