// Times glsl-link's library, with no cache. With --time-report, each phase's name and time follow.
#include <stdexcept>

#include "api/glsl_link.h"
#include "tools/bench/drivers/stopwatch.h"
#include "tools/corpus/request.h"

int main() {
  using namespace glsl_link;
  Linker linker({.memory_budget = 0});
  return corpus::ServeLines([&](const corpus::Words& words) {
    const Request request = corpus::ReadRequest(words);
    bench::Stopwatch stopwatch;
    const Result result = stopwatch.Time([&] { return linker.Link(request); });
    if (!result.ok()) throw std::runtime_error(Format(result.diagnostics));
    corpus::Words answer = stopwatch.Answer();
    for (const Timing& timing : result.timings) {
      answer.insert(answer.end(), {timing.phase, std::to_string(timing.nanoseconds)});
    }
    return answer;
  });
}
