// The first half of a link: from files compiled alone to stages that agree with each other.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "ir/diagnostics.h"
#include "ir/layout.h"
#include "ir/limits.h"
#include "ir/pass_runner.h"
#include "ir/program.h"
#include "ir/unit.h"

namespace glsl_link::linker {

using Units = std::span<const std::shared_ptr<const ir::Unit>>;

struct LinkOptions {
  ir::Dialect dialect = ir::Dialect::kVulkan;
  // If not, a program that the two dialects would wire differently is an error.
  bool dialect_given = false;
  bool separable = false;
  // Outputs to capture, as glTransformFeedbackVaryings names them in interleaved mode.
  std::vector<std::string> xfb;
  // An outer varying without a written location is an error: a target matches by number, and no
  // layout file tells the other half of the program what was assigned.
  bool outer_varyings_need_locations = false;
  const ir::Limits* limits = nullptr;  // Null for the default ones.
  const ir::Layout* layout = nullptr;  // Numbers to keep. Program::layout is this, extended.
};

// Checks every link rule on the declarations, and reports all the independent errors. If there is
// none, it joins the units of each stage into one module, and numbers what the sources do not.
// Units come in any order. The program keeps them alive; after a failure the caller must, for as
// long as it reads the diagnostics.
std::optional<ir::Program> Link(Units units, const LinkOptions& options, ir::PassRunner& runner,
                                ir::Diagnostics& diagnostics);

// Whether `main` of `stage` reaches a call that no unit of that stage defines with exactly its
// signature, so that the libraries must be compiled into the stage.
bool HasUnresolvedCall(Units units, ir::Stage stage);

// To give several programs the same numbers: take each one's DeclaredLayout, which needs no other
// and outlives the units; merge them in a fixed order; number the result; link each with that.
// A program that breaks a rule, or contradicts the layout in its options, declares nothing.
ir::Layout DeclaredLayout(Units units, const LinkOptions& options);
void MergeLayout(const ir::Layout& declared, ir::Layout& layout);
void NumberLayout(ir::Layout& layout);

}  // namespace glsl_link::linker
