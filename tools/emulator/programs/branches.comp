#version 450
#include "results.glsl"
layout(binding = 1) uniform Uniforms { uint rounds; };
void main() {
  uint a = bits(1) % 16u, b = 1u, c = 2u;
  bool seen = false, flips = false;
  for (uint i = 0u; i < rounds + 5u; ++i) {
    uint swapped = b; b = c; c = swapped;
    flips = !flips;
    if ((a + i) % 3u == 0u) continue;
    if (i == rounds + 4u) break;
    for (uint j = 0u;; ++j) {
      if (j * j > a) { c += j; break; }
      if (rounds > 1u && j == 2u) { seen = a > 9u; if (seen) break; }
      b += i;
    }
    switch (bits(i) % 5u) {
      case 0u: a += 2u; break;
      case 1u: if (flips) continue; a ^= 1u;
      case 2u: if (b > 8u) break; b *= 3u; break;
      default: put(b);
    }
    if (c > 20u) break;
  }
  put(a); put(b); put(c); put(seen); put(flips);
  uint steps = 0u;
  do { ++steps; a = a % 2u == 0u ? a / 2u : 3u * a + 1u; } while (a > 1u);
  put(steps);
}
