#include "tools/render/serve.h"

#include "tools/corpus/request.h"

namespace glsl_link::render {

int Serve(const std::function<Verdict(Request)>& check) {
  return corpus::ServeLines([&](const corpus::Words& words) -> corpus::Words {
    constexpr const char* kOutcomes[] = {"same",    "blank",   "unrunnable", "refused",
                                         "invalid", "differs", "undefined"};
    const Verdict verdict = check(corpus::ReadRequest(words));
    return {kOutcomes[static_cast<size_t>(verdict.outcome)], verdict.detail, verdict.reference};
  });
}

}  // namespace glsl_link::render
