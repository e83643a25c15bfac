#version 450
#include "results.glsl"
layout(set = 5, binding = 1) buffer Counters { uint sum, ored, anded, xored, most, owned[96]; int least; };
layout(binding = 2, row_major) readonly buffer Rows { mat3x4 rows[2]; vec4 rest[]; };
layout(binding = 3) uniform Far { vec4 far[400]; };
layout(push_constant) uniform Push { vec4 pushed[4]; };
shared vec4 tile[96];
shared uint total, slots[96];
const vec2 kTable[6] = {{1, 2}, {3, 5}, {8, 13}, {21, 34}, {55, 89}, {144, 233}};
void main() {
  uint own = gl_LocalInvocationIndex;
  tile[own] = vector(1);
  slots[own] = own;
  if (own == 0u) total = 0u;
  barrier();
  atomicAdd(total, own);
  put(atomicCompSwap(slots[own], own & ~1u, 500u) + atomicExchange(slots[own], 1u));
  put(tile[95u - own]);
  barrier();
  put(total);

  atomicAdd(sum, 1u); atomicOr(ored, 1u << own % 9u); atomicAnd(anded, ~(own & 2u));
  atomicXor(xored, own); atomicMax(most, own); atomicMin(least, 50 - int(own / 2u));
  if (gl_WorkGroupID.x == 0u) put(atomicCompSwap(owned[own], 1u, own));

  put(rows[own % 2u][own % 3u]); put(rows[1] * vec3(1, 2, 3)); put(rest.length());
  put(far[399] + far[300u + own]); put(pushed[own % 4u] + pushed[gl_WorkGroupID.x % 4u]);
  put(kTable[own % 6u] + kTable[gl_WorkGroupID.x % 6u]);

  float few[4] = {1, 2, 3, 4};
  vec4 many[150];
  for (uint i = 0u; i < 150u; ++i) many[i] = vec4(i, own, i * own, 1);
  few[bits(2) % 4u] += 10.0;
  many[bits(3) % 150u].y = -1.0;
  put(many[bits(3) % 150u] + many[149] + few[bits(4) % 4u]);
  put(gl_NumWorkGroups.x + gl_GlobalInvocationID.x);
}
