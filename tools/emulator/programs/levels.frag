#version 450
// Each step from a pixel to the next is a power of two in texels, and the same along both axes, so
// that every device derives the same level of detail.
#extension GL_EXT_demote_to_helper_invocation : require
layout(location = 0) out vec4 color[6];
layout(binding = 0) uniform sampler2D plane;
layout(binding = 1) uniform sampler2DArray layers;
layout(binding = 2) uniform sampler3D volume;
layout(binding = 3) uniform sampler2DShadow shadow;
void main() {
  vec2 texel = (gl_FragCoord.xy + 0.125) / vec2(textureSize(plane, 0));
  if (int(gl_FragCoord.x) % 7 == 3) demote;
  color[0] = texture(plane, 2.0 * texel) - textureOffset(plane, 4.0 * texel, ivec2(1, -2));
  color[1] = texture(plane, 4.0 * texel, -1.0) - textureProj(plane, vec3(texel, 0.5));
  color[2] = texture(layers, vec3(2.0 * texel, gl_FragCoord.x)) - texture(volume, vec3(2.0 * texel, 0.3));
  color[3] = vec4(textureQueryLod(plane, 2.0 * texel), textureQueryLod(plane, 16.0 * texel));
  color[4] = vec4(texture(shadow, vec3(texel, 0.5), 1.0));
  // The quads part ways, but stay whole.
  color[5] = vec4(0);
  for (uint turn = 0u; turn <= uint(gl_FragCoord.y) / 2u % 3u; ++turn)
    color[5] += texture(plane, texel * float(1u << turn));
}
