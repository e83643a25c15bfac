// The IR's text. What parses must print as text that parses.
#include <cstdlib>
#include <string>

#include "ir/text.h"

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  using namespace glsl_link::ir;
  Diagnostics diagnostics;
  const SourceFile file = {"fuzz.ir", std::string(data, size)};
  const std::optional<Module> module = Parse(file, diagnostics);
  if (module && !Parse({"printed.ir", Print(*module)}, diagnostics)) std::abort();
  return 0;
}
