// A compute program's results. Integers go in halves, which no tolerance for floats can blur.
layout(local_size_x = 96) in;
layout(binding = 0) buffer Results { uint words[96 * 192]; };
uint next = gl_LocalInvocationIndex * 192u;

void put(float x) { if (gl_WorkGroupID.x == 0u) words[next++] = floatBitsToUint(x); }
void put(uint x) { put(uintBitsToFloat(x & 0xffffu)); put(uintBitsToFloat(x >> 16)); }
void put(int x) { put(uint(x)); }
void put(bool x) { put(float(x)); }
void put(vec2 x) { put(x.x); put(x.y); }
void put(vec3 x) { put(x.xy); put(x.z); }
void put(vec4 x) { put(x.xy); put(x.zw); }

uint bits(uint salt) {
  uint x = (gl_LocalInvocationIndex * 97u + salt) * 0x9e3779b9u;
  x = (x ^ x >> 15) * 0x85ebca6bu;
  return x ^ x >> 13;
}
float between(float low, float high, uint salt) {
  return mix(low, high, float(bits(salt) >> 20) / 4096.0);
}
vec4 vector(uint salt) { return vec4(uvec4(bits(salt)) >> uvec4(0, 8, 16, 24) & 255u) / 128.0 - 0.99; }
