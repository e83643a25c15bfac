// A manifest, a layout file and a file of limits.
#include <cstdlib>
#include <string>

#include "api/files/layout_file.h"
#include "api/files/limits_file.h"
#include "api/manifest.h"

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  using namespace glsl_link;
  const Source file = {"fuzz.json", std::string(data, size)};
  std::vector<Diagnostic> report;
  if (ParseManifest(file, {}, report).has_value() != report.empty()) std::abort();
  Format(report);
  Format(report, DiagnosticFormat::kJson);

  ir::Diagnostics diagnostics;
  if (const std::optional<ir::Layout> layout = ParseLayout(file, diagnostics)) {
    if (!ParseLayout({file.name, GrownLayoutText({}, {}, *layout)}, diagnostics)) std::abort();
  }
  FileSnapshot files([&](const std::string& /*path*/) { return file.text; });
  FindLimits(file.name, files, diagnostics);
  return 0;
}
