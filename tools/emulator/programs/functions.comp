#version 450
#include "results.glsl"
void main() {
  float x = between(-3.0, 3.0, 1), y = between(0.1, 4.0, 2), t = between(-0.99, 0.99, 3);
  put(vec4(round(x + 1e-4), roundEven(x), trunc(x), floor(x)));
  put(vec4(ceil(x), fract(x), sign(x), abs(x)));
  put(vec4(radians(x), degrees(x), sin(x), cos(x)));
  put(vec4(tan(t), asin(t), acos(t), atan(x)));
  put(vec4(atan(x, t), sinh(x), cosh(x), tanh(x)));
  put(vec4(asinh(x), acosh(y + 1.0), atanh(t), pow(y, x)));
  put(vec4(exp(x), log(y), exp2(x), log2(y)));
  put(vec4(sqrt(y), inversesqrt(y), mod(x, y + 1e-3), pow(y, 4.0)));
  put(vec4(clamp(x, -y, y), mix(x, y, t), step(t, x), smoothstep(-y, y, x)));
  float whole;
  int exponent;
  put(vec4(modf(x, whole), frexp(y, exponent), ldexp(x, int(y)), fma(x, y, t)));
  put(vec4(whole, exponent, isnan(x), isinf(y)));
  put(vec2(min(min(x, -y), t), clamp(x * y - t, 0.0, 1.0)));

  vec4 a = vector(4), b = vector(5), c = vector(6);
  put(vec3(length(a), distance(a, b), dot(a, b)));
  put(cross(a.xyz, b.xyz));
  put(faceforward(a, b, c));
  put(reflect(a, normalize(b)));
  put(refract(normalize(a), normalize(b), y / 2.0));
  mat4 m = mat4(a, b, c, vector(7)) + mat4(4.0);
  put(vec3(determinant(m), determinant(mat3(m)), determinant(mat2(m))));
  put(inverse(m) * a);
  put(b.xyz * inverse(mat3(m)));
  put(inverse(mat2(m)) * c.xy);
  put(transpose(mat4x2(m) * mat3x4(m)) * a.xy);
  put(outerProduct(a.xyz, b.xy) * c.xy);
  put(m[bits(8) % 4u][bits(9) % 4u]);

  put(packUnorm4x8(a));
  put(packSnorm4x8(b));
  put(packUnorm2x16(c.xy));
  put(packSnorm2x16(c.zw));
  put(unpackHalf2x16(packHalf2x16(a.xy)));
  put(unpackUnorm4x8(bits(10)));
  put(unpackSnorm4x8(bits(11)));
  put(vec4(unpackUnorm2x16(bits(12)), unpackSnorm2x16(bits(13))));
}
