// Shapes a program's inputs and outputs for GLSL, where stages match by name.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "codegen/source/glsl_features.h"
#include "codegen/source/varyings.h"
#include "ir/program.h"

namespace glsl_link::codegen {

struct GlslInterface {
  struct Link {
    ir::Module* producer;
    ir::Module* consumer;
    Varying varying;
    bool captured = false;
  };
  // An attribute, a fragment output, or a varying whose other end is outside the program.
  struct End {
    ir::Module* module;
    ir::Value variable;
    std::optional<uint32_t> location;  // That the host must know, for other than a varying.
  };

  std::vector<Link> links;
  std::vector<End> ends;
  std::vector<std::string> captured;  // As glTransformFeedbackVaryings names them.
};

// Leaves only the layouts that the output is to have, the same qualifiers on both sides of each
// varying, and a built-in pinned only if it must be declared again. `languages` are the stages'.
GlslInterface ShapeGlslInterface(ir::Program& program, std::span<GlslLanguage> languages);

}  // namespace glsl_link::codegen
