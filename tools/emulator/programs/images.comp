#version 450
#include "results.glsl"
layout(binding = 1) uniform sampler1DArray line;
layout(binding = 2) uniform sampler2D plane;
layout(binding = 3) uniform sampler3D volume;
layout(binding = 4) uniform samplerCubeArray cubes;
layout(binding = 5) uniform sampler2DArrayShadow shadows;
layout(binding = 6) uniform isampler2D integers;
layout(binding = 7) uniform samplerBuffer texels;
layout(binding = 8) uniform sampler2DMS samples;
layout(binding = 11, rgba32f) uniform image2DArray stored;
layout(binding = 12, r32ui) uniform uimage2D counters;
layout(binding = 13, r32ui) uniform uimageBuffer counted;
void main() {
  vec4 p = vector(1);
  float level = between(0.0, 2.0, 2);
  ivec2 at = ivec2(bits(3) % 2u, bits(4) % 2u);
  put(textureLod(line, p.xy * 2.0, level));
  put(textureLodOffset(plane, p.xy, level, ivec2(-2, 1)));
  put(textureProjLod(plane, vec3(p.xy, 2.0 + p.z), 0.0));
  put(textureGrad(plane, p.xy, vec2(2.0 / textureSize(plane, 0).x, 0), vec2(0)));
  put(textureLod(volume, p.xyz, level));
  put(textureLod(cubes, p * 2.0, 0.0));
  put(textureGrad(shadows, p, vec2(0), vec2(0)));
  put(textureGather(plane, p.xy, 2));
  put(textureGatherOffset(plane, p.xy, at - 1, 1));
  put(textureGather(shadows, p.xyz, p.w));
  put(vec4(textureLod(integers, p.xy, 1.0)));
  put(texelFetchOffset(plane, at, 1, ivec2(1, 0)));
  put(texelFetch(volume, ivec3(at, 1), 0) + texelFetch(texels, at.x + 2));
  put(texelFetch(samples, at, 2));
  imageAtomicAdd(counters, at, 3u);
  imageAtomicMax(counted, at.x, gl_LocalInvocationIndex);
  if (gl_GlobalInvocationID.x >= 4u) return;
  ivec3 own = ivec3(gl_GlobalInvocationID.x, 1, 1);
  imageStore(stored, own, imageLoad(stored, own) + p);
  put(imageAtomicCompSwap(counters, ivec2(own.x, 3), 1u, 9u));
  imageStore(counted, own.x + 2, imageLoad(counted, own.x + 2) + 1u);
}
