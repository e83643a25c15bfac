#include "api/link/report.h"

#include <map>
#include <set>
#include <tuple>

namespace glsl_link {
namespace {

// A generated file may be one line long, and have thousands of errors on it.
constexpr size_t kLongestQuotedLine = 1000;

class Locator {
 public:
  Location Locate(ir::Position position) {
    if (!position) return {};
    Location location = {position.file->name, position.line, position.column};
    const std::vector<std::string_view>& lines = LinesOf(*position.file);
    const size_t index = position.line - position.file->first_line;
    if (position.line == 0 || index >= lines.size()) return location;
    const std::string_view line = lines[index];
    if (line.size() <= kLongestQuotedLine) location.source_line = line;
    return location;
  }

 private:
  const std::vector<std::string_view>& LinesOf(const ir::SourceFile& file) {
    const auto [entry, is_new] = lines_.try_emplace(&file);
    for (std::string_view rest = file.text; is_new && !rest.empty();) {
      const std::string_view line = rest.substr(0, rest.find('\n'));
      entry->second.push_back(line);
      rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    }
    return entry->second;
  }

  std::map<const ir::SourceFile*, std::vector<std::string_view>> lines_;
};

}  // namespace

std::vector<Diagnostic> Report(const ir::Diagnostics& diagnostics, const Options& options) {
  std::vector<Diagnostic> report;
  std::set<std::tuple<std::string_view, uint32_t, uint32_t, std::string_view>> seen;
  Locator locator;
  for (const ir::Diagnostic& diagnostic : diagnostics.all()) {
    const bool is_warning = diagnostic.severity == ir::Severity::kWarning;
    const ir::Position where = diagnostic.position;
    const std::string_view file = where ? std::string_view(where.file->name) : "";
    if (is_warning && !options.warnings) continue;
    if (!seen.emplace(file, where.line, where.column, diagnostic.text).second) continue;
    report.push_back(
        {is_warning && !options.warnings_are_errors ? Severity::kWarning : Severity::kError,
         std::string(diagnostic.rule), locator.Locate(where), diagnostic.text});
    for (const ir::Diagnostic::Note& note : diagnostic.notes) {
      report.back().notes.push_back({locator.Locate(note.position), note.text});
    }
  }
  return report;
}

}  // namespace glsl_link
