#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
#include "results.glsl"
layout(binding = 1) buffer Narrow { uint8_t bytes[96]; int16_t shorts[96]; float16_t halves[96]; double doubles[96]; };
void put64(uint64_t x) { put(uint(x)); put(uint(x >> 32)); }
void main() {
  uint64_t a = packUint2x32(uvec2(bits(1), bits(2))), b = a * a >> bits(3) % 64u | 1ul;
  int64_t i = int64_t(a), j = int64_t(b);
  put64(a + b); put64(a - b); put64(a * b); put64(a / b); put64(a % b); put64(uint64_t(i / j));
  put64(a << bits(4) % 64u); put64(uint64_t(i >> bits(5) % 64u));
  put64(uint64_t(min(i, j) ^ abs(i))); put(a < b); put(i >= j); put(a == b);
  put(vec2(float(i), float(b)));

  double x = double(between(-9.0, 9.0, 6)) / 3.0, y = double(bits(7)) + 0.5;
  put64(uint64_t(int64_t(x * y * 1024.0) / 16l));
  put(float((x / y * y - x) * 1e6));
  put(vec4(floor(x), fract(x), sqrt(y), inversesqrt(y)));
  put(vec4(min(x, 1.0), abs(x), sign(x), roundEven(x)));
  put(int(x * 100.0)); put(x < 0.25lf);

  float16_t h = float16_t(int(bits(8) % 64u) - 32) / 4.0hf, k = float16_t(bits(9) % 8u + 1u);
  put(vec4(h + k, h * k, -abs(h), max(h, k)));
  put(vec4(floor(h), fma(h, k, 2.0hf), h > k, int16_t(h)));
  put(packFloat2x16(f16vec2(h + 9.0hf, k)));

  int16_t s = int16_t(bits(10)), t = int16_t(bits(11) >> 22) | 1s;
  put(int(s + t)); put(int(s * t)); put(int(s / t)); put(int(s >> 3s)); put(int(max(s, t)));
  put(uint(uint16_t(s) / uint16_t(t))); put(s < t); put(float(s));
  put(pack32(unpack8(bits(12)).wzyx + uint8_t(200)));

  if (gl_WorkGroupID.x != 0u) return;
  uint own = gl_LocalInvocationIndex;
  put(vec4(bytes[own], shorts[own], halves[own], doubles[own]));
  bytes[own] = uint8_t(s); shorts[own] = t; halves[own] = k; doubles[own] = y;
}
