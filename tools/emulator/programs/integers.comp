#version 450
#include "results.glsl"
layout(binding = 1) uniform Uniforms { uint small; int other; };
layout(constant_id = 0) const int kCount = 3;
const int kTwice = kCount * 2 + 1;
void exercise(uint a, uint b, int first) {
  int i = int(a), j = int(b) | 1, count = int(b % uint(33 - first));
  put(a / (b | 1u)); put(a % (b | 1u)); put(a / 7u); put(a % 1000u); put(a / 0x80000001u);
  put(i / j); put(i / -5); put(i / 8); put(abs(i) % abs(j));
  put(i >> first); put(a >> first ^ a << first);
  put(clamp(i, -abs(j), abs(j))); put(sign(i) + findMSB(i) * 3 + findMSB(b) * 128 + findLSB(a) * 8192);
  put(bitfieldReverse(a) + uint(bitCount(b)));
  put(bitfieldExtract(a, first, count)); put(bitfieldExtract(i, first, count));
  put(bitfieldExtract(i, 3, 9)); put(bitfieldInsert(a, b, first, count));
  uint carry, borrow, high, low;
  int signed_high, signed_low;
  put(uaddCarry(a, b, carry) ^ usubBorrow(a, b, borrow));
  umulExtended(a, b, high, low);
  imulExtended(i, j, signed_high, signed_low);
  put(high + carry); put(signed_high + int(borrow));
  put(max(a, b) - min(~a, b));
}
void main() {
  exercise(bits(1), bits(2) >> bits(3) % 32u, int(bits(4) % 32u));
  exercise(small * 0x9e3779b9u + 0xc0000000u, uint(other) + 77u, other & 31);  // On the scalar unit.
  int sized[kTwice];
  for (int i = 0; i < kTwice; ++i) sized[i] = i * kCount;
  put(sized[bits(5) % uint(kTwice)]);
}
