// From a linked program to the outputs of every target.
#pragma once

#include <string>
#include <vector>

#include "api/link/link_context.h"
#include "codegen/source/target.h"
#include "ir/program.h"

namespace glsl_link {

struct Target {
  // Reflection comes last, since it describes the others.
  enum class Kind : uint8_t { kSpirv, kSource, kMachineCode, kJson, kHeader };

  Kind kind;
  std::string name;
  codegen::SourceTarget source;
};

// The request's targets, each once, in the order of their kinds. Reports an unknown one.
std::vector<Target> FindTargets(LinkContext& context);

// Whether a target wires varyings by their numbers and not by their names.
bool MatchesByNumber(const Target& target);

// Optimises once for each distinct VaryingSupport, or once if there is no target. Then it adds
// every target's outputs, and the explanation, to `result`.
Status BuildTargets(ir::Program program, const std::vector<Target>& targets, LinkContext& context,
                    Result& result);

}  // namespace glsl_link
