#version 450
// Divides each edge more finely the nearer it is to the eye.

layout(vertices = 4) out;

layout(std140) uniform Camera {
  mat4 viewProjection;
  vec4 eye;
} camera;

in Corner {
  vec2 ground;
  vec3 debugColor;
} corners[];

out Control {
  vec2 ground;
  vec3 debugColor;
} controls[];

patch out float detail;

// This is in height.glsl, which the next stage calls too.
float heightAt(vec2 ground);

float edgeLevel(vec2 from, vec2 to) {
  vec2 middle = 0.5 * (from + to);
  float range = distance(camera.eye.xyz, vec3(middle.x, heightAt(middle), middle.y));
  return clamp(16.0 * distance(from, to) / range, 1.0, 16.0);
}

void main() {
  controls[gl_InvocationID].ground = corners[gl_InvocationID].ground;
  controls[gl_InvocationID].debugColor = corners[gl_InvocationID].debugColor;
  if (gl_InvocationID != 0) return;

  vec4 levels = vec4(edgeLevel(corners[0].ground, corners[2].ground),
                     edgeLevel(corners[0].ground, corners[1].ground),
                     edgeLevel(corners[1].ground, corners[3].ground),
                     edgeLevel(corners[2].ground, corners[3].ground));
  for (int edge = 0; edge < 4; ++edge) gl_TessLevelOuter[edge] = levels[edge];
  gl_TessLevelInner[0] = max(levels.y, levels.w);
  gl_TessLevelInner[1] = max(levels.x, levels.z);
  detail = max(levels.x, levels.y) / 16.0;
}
