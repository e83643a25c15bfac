// A worker for `./dev render`.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "api/glsl_link.h"

namespace glsl_link::render {

struct Verdict {
  enum class Outcome : uint8_t {
    kSame,
    kBlank,       // The same, but nothing that was drawn varies.
    kUnrunnable,  // The driver or the scene lacks what the program needs.
    kRefused,     // It does not link.
    kInvalid,     // Our output is malformed, or the validation layers refuse it alone.
    kDiffers,
    kUndefined,  // All that varies depends on a value that GLSL leaves undefined.
  };

  Outcome outcome = Outcome::kSame;
  std::string reference;
  std::string detail;
};

// Answers each program on the standard input. Returns the process's exit status.
int Serve(const std::function<Verdict(Request)>& check);

}  // namespace glsl_link::render
