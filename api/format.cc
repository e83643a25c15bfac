// Diagnostics as text.
#include <fmt/core.h>

#include "api/files/json.h"
#include "api/glsl_link.h"

namespace glsl_link {
namespace {

constexpr std::string_view kBold = "1";
constexpr std::string_view kRed = "1;31";
constexpr std::string_view kGreen = "1;32";
constexpr std::string_view kMagenta = "1;35";
constexpr std::string_view kCyan = "1;36";

std::string_view NameOf(Severity severity) {
  return severity == Severity::kError ? "error" : "warning";
}

// A source's control characters would command the terminal.
std::string Printable(std::string_view text) {
  std::string printable(text);
  for (char& character : printable) {
    const auto byte = static_cast<unsigned char>(character);
    if ((byte < ' ' && byte != '\t') || byte == 0x7f) character = '?';
  }
  return printable;
}

class TextFormatter {
 public:
  explicit TextFormatter(DiagnosticFormat format) : format_(format) {}

  std::string operator()(const Diagnostic& diagnostic) const {
    const std::string_view color = diagnostic.severity == Severity::kError ? kRed : kMagenta;
    std::string text = Message(diagnostic.location, color, NameOf(diagnostic.severity),
                               fmt::format("{} [{}]", diagnostic.text, diagnostic.rule));
    for (const Diagnostic::Note& note : diagnostic.notes) {
      text += Message(note.location, kCyan, "note", note.text);
    }
    return text;
  }

 private:
  std::string Paint(std::string_view color, std::string_view text) const {
    if (format_ != DiagnosticFormat::kGccWithColor) return std::string(text);
    return fmt::format("\x1b[{}m{}\x1b[0m", color, text);
  }

  std::string Place(const Location& where) const {
    if (where.file.empty()) return "glsl-link";
    if (where.line == 0) return where.file;
    const bool msvc = format_ == DiagnosticFormat::kMsvc;
    std::string numbers = std::to_string(where.line);
    if (where.column != 0) numbers += (msvc ? "," : ":") + std::to_string(where.column);
    return where.file + (msvc ? '(' + numbers + ')' : ':' + numbers);
  }

  std::string Quote(const Location& where) const {
    if (where.source_line.empty()) return "";
    const std::string number = fmt::format("{:5}", where.line);
    std::string text = fmt::format("{} | {}\n", number, Printable(where.source_line));
    if (where.column == 0) return text;
    std::string indent;
    for (const char byte : std::string_view(where.source_line).substr(0, where.column - 1)) {
      const bool continues_character = (byte & 0xc0) == 0x80;
      if (!continues_character) indent += byte == '\t' ? '\t' : ' ';
    }
    return text + fmt::format("{:{}} | {}{}\n", "", number.size(), indent, Paint(kGreen, "^"));
  }

  std::string Message(const Location& where, std::string_view color, std::string_view label,
                      std::string_view text) const {
    return fmt::format("{} {} {}\n{}", Paint(kBold, Printable(Place(where)) + ':'),
                       Paint(color, fmt::format("{}:", label)), Printable(text), Quote(where));
  }

  DiagnosticFormat format_;
};

std::string JsonMembers(const Location& where, std::string_view text) {
  return fmt::format(R"("message":{},"file":{},"line":{},"column":{},"source_line":{})",
                     QuoteJson(text), QuoteJson(where.file), where.line, where.column,
                     QuoteJson(where.source_line));
}

std::string JsonLine(const Diagnostic& diagnostic) {
  std::string notes;
  for (const Diagnostic::Note& note : diagnostic.notes) {
    notes += (notes.empty() ? "{" : ",{") + JsonMembers(note.location, note.text) + '}';
  }
  return fmt::format(R"({{"severity":"{}","rule":{},{},"notes":[{}]}})",
                     NameOf(diagnostic.severity), QuoteJson(diagnostic.rule),
                     JsonMembers(diagnostic.location, diagnostic.text), notes) +
         '\n';
}

}  // namespace

std::string Format(const std::vector<Diagnostic>& diagnostics, DiagnosticFormat format) {
  const TextFormatter as_text(format);
  std::string text;
  for (const Diagnostic& diagnostic : diagnostics) {
    text += format == DiagnosticFormat::kJson ? JsonLine(diagnostic) : as_text(diagnostic);
  }
  return text;
}

}  // namespace glsl_link
