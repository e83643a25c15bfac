#version 450
// A textured material. -DNORMAL_MAP=1 adds bumps, and -DFOG=1 adds fog.

uniform sampler2D albedoMap;
#if NORMAL_MAP
uniform sampler2D normalMap;
#endif

in vec3 world;
in vec3 normal;
in vec4 tangent;
in vec2 uv;
in vec2 detailUv;
in float occlusion;

layout(location = 0) out vec4 color;

// These are in lighting.glsl.
vec3 shade(vec3 albedo, vec3 position, vec3 normal);
vec3 addFog(vec3 color, vec3 position);

vec3 surfaceNormal() {
  vec3 up = normalize(normal);
#if NORMAL_MAP
  vec3 along = normalize(tangent.xyz);
  vec3 bump = texture(normalMap, uv).xyz * 2.0 - 1.0;
  up = normalize(mat3(along, cross(up, along) * tangent.w, up) * bump);
#endif
  return up;
}

void main() {
  vec4 albedo = texture(albedoMap, uv);
  albedo.rgb *= 0.75 + 0.25 * texture(albedoMap, detailUv * 4.0).g;
  vec3 lit = shade(albedo.rgb, world, surfaceNormal()) * occlusion;
#if FOG
  lit = addFog(lit, world);
#endif
  color = vec4(lit, albedo.a);
}
