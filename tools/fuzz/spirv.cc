// A SPIR-V file, through the whole link. An internal error counts as a crash.
#include <cstdio>
#include <cstdlib>
#include <string>

#include "api/glsl_link.h"

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  using namespace glsl_link;
  const Result result = Linker().Link({.sources = {{"fuzz.spv", std::string(data, size)}},
                                       .options = {.targets = {"spirv", "json"},
                                                   .environment = Environment::kVulkan13,
                                                   .separable = true,
                                                   .validate_ir = true}});
  for (const Diagnostic& diagnostic : result.diagnostics) {
    if (diagnostic.rule != "internal") continue;
    std::fputs(diagnostic.text.c_str(), stderr);
    std::abort();
  }
  return 0;
}
