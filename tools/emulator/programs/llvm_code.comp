#version 450
layout(local_size_x = 96) in;
layout(binding = 0) buffer Results { vec4 results[96]; };
layout(binding = 1) uniform sampler2D plane;
shared float tile[96];
void main() {
  uint own = gl_LocalInvocationIndex, rounds = own % 7u;
  float u = float(own) * 0.03125, v = sin(u), sum = 0.0;
  vec4 texel = textureLod(plane, vec2(u, v), 0.5);
  tile[own] = texel.g;
  barrier();
  for (uint round = 0u; round <= rounds; ++round) sum = fma(sum, v, tile[95u - round]);
  results[own] = vec4(texel.r, sum, 1000000u / (rounds + 3u), texel.a);
}
