#include "api/glsl_link.h"

#include <algorithm>

#include "api/files/layout_file.h"
#include "api/link/report.h"
#include "api/session.h"

namespace glsl_link {

std::string_view Version() { return "0.1.0"; }

const Output* Result::Find(std::string_view target, std::optional<Stage> stage) const {
  const auto found = std::ranges::find_if(outputs, [&](const Output& output) {
    return output.target == target && output.stage == stage;
  });
  return found == outputs.end() ? nullptr : &*found;
}

Linker::Linker(const LinkerSettings& settings) : session_(std::make_unique<Session>(settings)) {}

Linker::~Linker() = default;

Result Linker::Link(const Request& request) {
  if (!request.layout) return session_->Run({request}).result;

  ir::Diagnostics diagnostics;
  const std::optional<ir::Layout> layout = ParseLayout(*request.layout, diagnostics);
  Outcome outcome = layout ? session_->Run({request, &*layout, /*layout_is_stored=*/true})
                           : Outcome{{Status::kUsageError, Report(diagnostics)}};
  outcome.result.layout = request.layout->text;
  if (outcome.result.ok()) {
    const ir::Layout& grown = outcome.fits_layout ? *layout : outcome.layout;
    outcome.result.layout = GrownLayoutText(*request.layout, *layout, grown);
  }
  return std::move(outcome.result);
}

Linker::Statistics Linker::statistics() const { return session_->statistics(); }

}  // namespace glsl_link
