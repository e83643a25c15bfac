// Interpolation is a weighted sum whose weights add up to 1, so an affine function of interpolated
// values is the interpolation of that function, apart from rounding. Such code may cross the
// rasteriser in either direction.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ir/builder.h"
#include "linker/varyings/boundary.h"
#include "linker/varyings/uniform_values.h"

namespace glsl_link::linker::varyings {

// The last operation of one lane of a float, as an operation on scalars.
struct AffineStep {
  ir::Op op = ir::Op::Nop;
  std::vector<ir::Lane> operands;
  std::vector<size_t> varying;  // The operands that `mover` cannot move.
};

// Nothing unless `lane` is affine in those operands, and neither precise nor invariant.
std::optional<AffineStep> FindAffineStep(const ir::Module& module, ir::Lane lane,
                                         UniformMover& mover);

// Repeats the step in the other stage, with `varying` for the operands that vary.
ir::Value RepeatStep(const AffineStep& step, const std::vector<ir::Value>& varying,
                     UniformMover& mover, ir::Builder& builder);

// Whether code may cross between the boundary's stages at all, and whether at this varying.
bool AllowsMotion(const Boundary& boundary);
bool AllowsMotion(const Boundary& boundary, const Varying& varying);

// A new float varying of the class of `model`, to which `tail`, the end of the earlier stage,
// writes `value`.
Varying AddVarying(Boundary& boundary, const Varying& model, const std::string& name,
                   ir::Value value, ir::Builder& tail);

}  // namespace glsl_link::linker::varyings
