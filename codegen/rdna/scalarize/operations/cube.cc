// The texture unit takes a cube's face, and coordinates on it from 1 to 2.
#include "codegen/rdna/scalarize/operations/image.h"

namespace glsl_link::codegen::rdna {
namespace {

struct CubePoint {
  Operand face;
  Operand major;    // Twice the major coordinate.
  Operand inverse;  // Of its magnitude.
  Operand s, t;
};

// The quotient rule, on the axes that Vulkan's table of faces selects.
Operands ProjectGradient(Builder& build, const CubePoint& point,
                         std::span<const Operand> gradient) {
  const Floats floats(build, 32);
  const Operand on_x = floats.Compare(kLess, point.face, floats.Of(2));
  const Operand on_z = floats.Compare(kGreaterEqual, point.face, floats.Of(4));
  const Operand on_y = build.Not(build.Or(on_x, on_z));
  const Operand sign = build.Select(floats.Compare(kLess, point.major, floats.Of(0)),
                                    FloatConstant(-1), FloatConstant(1));
  const Operand x = floats.Multiply(gradient[0], sign).low;
  const Operand y = floats.Multiply(gradient[1], sign).low;
  const Operand z = floats.Multiply(gradient[2], sign).low;
  const Operand along_s =
      build.Select(on_x, floats.Negate(z).low, build.Select(on_y, gradient[0], x));
  const Operand along_t = build.Select(on_y, z, floats.Negate(gradient[1]).low);
  const Operand outwards = build.Select(on_x, x, build.Select(on_y, y, z));
  const Number shrinking = floats.Multiply(floats.Multiply(outwards, point.inverse), floats.Of(-2));
  return {floats.Multiply(floats.MultiplyAdd(point.s, shrinking, along_s), point.inverse).low,
          floats.Multiply(floats.MultiplyAdd(point.t, shrinking, along_t), point.inverse).low};
}

}  // namespace

Operands ProjectOntoCube(Builder& build, std::span<const Operand> direction, Operand layer,
                         Operands& gradients) {
  const Floats floats(build, 32);
  CubePoint point{.face = build(Opcode::v_cubeid_f32, direction),
                  .major = build(Opcode::v_cubema_f32, direction)};
  point.inverse = floats.Apply(Opcode::v_rcp_f32, {floats.Abs(point.major)}).low;
  point.s = build(Opcode::v_cubesc_f32, direction);
  point.t = build(Opcode::v_cubetc_f32, direction);
  if (!gradients.empty()) {
    const Operands across = ProjectGradient(build, point, std::span(gradients).first(3));
    const Operands down = ProjectGradient(build, point, std::span(gradients).last(3));
    gradients = {across[0], across[1], down[0], down[1]};
  }
  // A negative layer would be clamped to another face.
  if (layer) layer = build(Opcode::v_max_f32, {layer, Immediate(0)});
  return {floats.MultiplyAdd(point.s, point.inverse, floats.Of(1.5)).low,
          floats.MultiplyAdd(point.t, point.inverse, floats.Of(1.5)).low,
          layer ? floats.MultiplyAdd(layer, floats.Of(8), point.face).low : point.face};
}

}  // namespace glsl_link::codegen::rdna
