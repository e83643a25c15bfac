#version 450
// Grass, rock and snow. Without -DDEBUG=1, debugColor dies in all four stages, and detail with it.

in Surface {
  vec3 normal;
  float height;
  vec3 debugColor;
} surface;

layout(location = 0) out vec4 color;

const vec3 kGrass = vec3(0.2, 0.4, 0.1);
const vec3 kRock = vec3(0.4, 0.35, 0.3);
const vec3 kSnow = vec3(0.95);
const vec3 kToSun = vec3(0.48, 0.8, 0.36);

void main() {
  vec3 normal = normalize(surface.normal);
  vec3 cover = mix(kRock, kGrass, smoothstep(0.6, 0.8, normal.y));
  cover = mix(cover, kSnow, smoothstep(0.7, 0.8, surface.height));
#if DEBUG
  cover = surface.debugColor;
#endif
  color = vec4(cover * (0.2 + 0.8 * max(dot(normal, kToSun), 0.0)), 1.0);
}
