#version 450
// Constants that meet in one instruction, and values at the ends of their ranges.
#extension GL_EXT_shader_explicit_arithmetic_types : require
#include "results.glsl"
layout(constant_id = 0) const int kSigned = -123457;
struct Padded { uint first; double second; bool third; };
const Padded kPadded[3] = {{1u, 2.0lf, true}, {3u, 5.0lf, false}, {8u, 13.0lf, true}};
void main() {
  float x = between(-4.0, 4.0, 1);
  put(vec3(fma(-x, 0.3, 0.3), fma(x, -0.7, -0.7), fma(-x, 2.0, 2.0)));
  put(bitfieldExtract(kSigned, 4, 12));
  Padded entry = kPadded[bits(2) % 3u];
  put(vec3(entry.first, entry.second, entry.third));

  float tiny = exp2(-float(bits(3) % 30u + 1u));
  put(asin(-tiny) / tiny);
  put(asin(x - x * float(gl_NumWorkGroups.y)) * 1e9);
  put(uint(4294967040.0 - float(bits(4) % 2u) * 256.0));
  put(int(-2147483648.0 + float(bits(5) % 2u) * 128.0));
  put(packHalf2x16(vec2(65504.0, -floor(x) - 0.5)));
  put(packSnorm4x8(vec4(-9.0, 9.0, floor(x), 0.0)));
  uint64_t large = ~0ul - bits(7) % 3u;
  put(vec2(float(large), float(int64_t(large))));
  put(uint(large / (1ul << 63 | bits(8))));
}
