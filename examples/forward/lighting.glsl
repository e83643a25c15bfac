// A library: it has no stage and no #version, and is compiled into each stage that calls it.
#include "include/frame.glsl"

const float kAmbient = 0.08;
const float kShininess = 48.0;

float falloff(float range, float radius) {
  float reach = clamp(1.0 - range / radius, 0.0, 1.0);
  return reach * reach;
}

vec3 shade(vec3 albedo, vec3 position, vec3 normal) {
  vec3 toEye = normalize(frame.eye.xyz - position);
  vec3 color = albedo * kAmbient;
  for (int i = 0; i < kLightCount; ++i) {
    vec3 toLight = frame.lights[i].position.xyz - position;
    float strength = falloff(length(toLight), frame.lights[i].position.w);
    toLight = normalize(toLight);
    float diffuse = max(dot(normal, toLight), 0.0);
    float specular = pow(max(dot(normal, normalize(toLight + toEye)), 0.0), kShininess);
    color += frame.lights[i].color.rgb * strength * diffuse * (albedo + specular);
  }
  return color;
}

vec3 addFog(vec3 color, vec3 position) {
  return mix(frame.fog.rgb, color, exp(-frame.fog.w * distance(frame.eye.xyz, position)));
}
