#version 450
// Checks itself, since lavapipe lacks these features. `heap` starts as the numbers 0, 1, 2..., and
// the first word of each of `picked` is ten times its index. The texels of `planes` count
// from 0 and from 4.
#extension GL_EXT_buffer_reference2 : require
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_shader_atomic_float : require
#extension GL_EXT_shader_atomic_int64 : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#include "checks.glsl"
layout(buffer_reference, buffer_reference_align = 16) buffer Quad { uvec4 words; };
layout(buffer_reference) buffer Heap { uint words[1000]; Quad link; uint64_t wide; float sum; };
layout(buffer_reference) readonly buffer Viewed { uint word; };
layout(push_constant) uniform Push { Heap heap; };
layout(binding = 1) buffer Picked { uint tens, count; } picked[];
layout(set = 1, binding = 0) uniform usampler2D planes[2];
layout(set = 1, binding = 1) uniform utexture2D separate;
layout(binding = 2) uniform sampler gathering;
// The two halves of the combined descriptors.
layout(set = 1, binding = 0) uniform utexture2D halves[2];
layout(set = 1, binding = 0) uniform sampler other_halves[2];
struct Tally { uint narrow; uint64_t wide; };
shared Tally tallies[2];
void main() {
  uint own = gl_LocalInvocationIndex;
  check(heap.words[own + 1u] == own + 1u && heap.words[999] == 999u);
  Quad quad = Quad(heap) + own;
  check(quad.words == 4u * own + uvec4(0, 1, 2, 3));
  check(picked[nonuniformEXT(own % 3u)].tens == own % 3u * 10u);
  check(atomicAdd(picked[nonuniformEXT(own % 3u)].count, 1u) < 43u);
  check(textureLod(planes[nonuniformEXT(own % 2u)], vec2(0.75), 0.0).x == own % 2u * 4u + 3u);
  const ivec2 kOffsets[] = {{1, 1}, {0, 0}, {0, 1}, {1, 0}};
  check(textureGatherOffsets(planes[gl_NumWorkGroups.x], vec2(0.5), kOffsets) == uvec4(7, 4, 6, 5));
  check(textureGather(usampler2D(separate, gathering), vec2(0.5)) == uvec4(2, 3, 1, 0));
  check(textureGather(usampler2D(halves[1], other_halves[1]), vec2(0.5)) == uvec4(6, 7, 5, 4));
  tallies[own % 2u] = Tally(7u, 0xffffffffUL);
  barrier();
  atomicAdd(tallies[own % 2u].wide, 1ul);
  uint before = Viewed(quad).word;
  quad.words = uvec4(own);
  check(before == 4u * own && Viewed(quad).word == own);
  if (own == 0u) { heap.link = quad + 5; heap.wide = 0xfffffff0ul; heap.sum = 0.5; }
  memoryBarrierBuffer();
  barrier();
  check(heap.link.words.z == 5u && tallies[own % 2u] == Tally(7u, 0x10000003fUL));
  atomicAdd(heap.wide, 1ul);
  atomicAdd(heap.sum, 0.25);
  memoryBarrierBuffer();
  barrier();
  check(heap.wide == 0x100000070ul && heap.sum == 32.5 && picked[2].count == 42u);
  finish();
}
