#include "cli/console.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdlib>
#include <utility>

#include "api/files/files.h"

namespace glsl_link::cli {
namespace {

constexpr std::string_view kClearLine = "\r\x1b[K";

std::string_view EnvironmentVariable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

}  // namespace

Console::Console(const Arguments& arguments)
    : is_terminal_(isatty(STDERR_FILENO) && EnvironmentVariable("TERM") != "dumb"),
      format_(arguments.format) {
  const bool color =
      arguments.color.value_or(is_terminal_ && EnvironmentVariable("NO_COLOR").empty());
  if (color && format_ == DiagnosticFormat::kGcc) format_ = DiagnosticFormat::kGccWithColor;
}

void Console::Write(int descriptor, std::string_view text) {
  if (text.empty()) return;
  const std::lock_guard lock(mutex_);
  try {
    if (std::exchange(shown_percent_, std::nullopt)) {
      WriteAll(STDERR_FILENO, kClearLine, "standard error");
    }
    WriteAll(descriptor, text, descriptor == STDOUT_FILENO ? "standard output" : "standard error");
  } catch (const FileError& error) {
    fault_ = error.what();
  }
}

void Console::Print(std::string_view text) { Write(STDOUT_FILENO, text); }

void Console::PrintTimings(const std::vector<Timing>& timings) {
  double total = 0;
  for (const Timing& timing : timings) total += static_cast<double>(timing.nanoseconds);
  std::string text = fmt::format("{:<28}{:>10}{:>8}{:>8}\n", "phase", "ms", "share", "runs");
  for (const Timing& timing : timings) {
    const auto time = static_cast<double>(timing.nanoseconds);
    text += fmt::format("{:<28}{:>10.3f}{:>7.1f}%{:>8}\n", timing.phase, time / 1e6,
                        100 * time / total, timing.runs);
  }
  Write(STDERR_FILENO, text + fmt::format("{:<28}{:>10.3f}\n", "total", total / 1e6));
}

void Console::Report(std::vector<Diagnostic> diagnostics, const std::string& program) {
  std::erase_if(diagnostics, [&](const Diagnostic& diagnostic) {
    return !reported_.insert(DigestOf(Format({diagnostic}))).second;
  });
  if (!program.empty() && !diagnostics.empty()) {
    diagnostics.back().notes.push_back({{}, fmt::format("in program '{}'", program)});
  }
  Write(STDERR_FILENO, Format(diagnostics, format_));
}

void Console::StartProgress(size_t steps) {
  steps_ = is_terminal_ ? steps : 0;
  steps_done_ = 0;
}

void Console::AdvanceProgress() {
  constexpr size_t kWidth = 40;
  const std::lock_guard lock(mutex_);
  if (steps_done_ == steps_) return;
  const size_t percent = 100 * ++steps_done_ / steps_;
  if (percent == shown_percent_) return;
  const std::string bar(kWidth * percent / 100, '#');
  Write(STDERR_FILENO, fmt::format("[{:{}}] {}/{}", bar, kWidth, steps_done_, steps_));
  shown_percent_ = percent;
}

Status Console::Finish() {
  if (!fault_) return Status::kOk;
  Report({{Severity::kError, "file", {}, *fault_}});
  return Status::kUsageError;
}

Diagnostic ErrorOf(std::string rule, const std::exception& error) {
  return {Severity::kError, std::move(rule), {}, error.what()};
}

}  // namespace glsl_link::cli
