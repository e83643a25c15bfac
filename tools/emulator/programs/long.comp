#version 450
// Checks itself. The loop's body is longer than a branch can reach, forwards or backwards.
#include "checks.glsl"
#define TIMES_4(step) step step step step
#define TIMES_4096(step) TIMES_4(TIMES_4(TIMES_4(TIMES_4(TIMES_4(TIMES_4(step))))))
#define STEP(x) x = (x * 0x9e3779b9u + 12345u ^ 0xabcdefu) - 777u;
void main() {
  uint own = gl_LocalInvocationIndex, unrolled = own, rolled = own;
  for (uint turn = own; turn < 2u; ++turn) { TIMES_4096(STEP(unrolled)) }
  for (uint turn = own * 4096u; turn < 2u * 4096u; ++turn) { STEP(rolled) }
  check(unrolled == rolled);
  finish();
}
