#include "ir/pass_runner.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <stdexcept>

#include "ir/text.h"
#include "ir/validator.h"

namespace glsl_link::ir {

void PassRunner::Inspect(std::string_view name, const Module& module) {
  if (options_.dump) dump_ += fmt::format("; after {}\n{}\n", name, Print(module));
  if (!options_.validate) return;
  if (const std::optional<std::string> fault = Validate(module)) {
    throw std::logic_error(fmt::format("after {}: {}", name, *fault));
  }
}

void PassRunner::ChargeRunningPhase() {
  const int64_t now =
      std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
  if (!running_.empty()) timings_[running_.back()].nanoseconds += now - last_charge_;
  last_charge_ = now;
}

PassRunner::Scope::Scope(PassRunner& runner, std::string_view name) : runner_(runner) {
  if (!runner.options_.time) return;
  runner.ChargeRunningPhase();
  std::vector<Timing>& timings = runner.timings_;
  const auto index =
      static_cast<size_t>(std::ranges::find(timings, name, &Timing::name) - timings.begin());
  if (index == timings.size()) timings.push_back({name});
  ++timings[index].runs;
  runner.running_.push_back(index);
}

PassRunner::Scope::~Scope() {
  if (!runner_.options_.time) return;
  runner_.ChargeRunningPhase();
  runner_.running_.pop_back();
}

}  // namespace glsl_link::ir
