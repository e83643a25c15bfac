#version 450
// Lifts each new vertex to the height of the land.

layout(quads, equal_spacing, ccw) in;

layout(std140) uniform Camera {
  mat4 viewProjection;
  vec4 eye;
} camera;

in Control {
  vec2 ground;
  vec3 debugColor;
} controls[];

patch in float detail;

out Surface {
  vec3 normal;
  float height;
  vec3 debugColor;
} surface;

float heightAt(vec2 ground);
vec3 normalAt(vec2 ground);

void main() {
  vec2 ground = mix(mix(controls[0].ground, controls[1].ground, gl_TessCoord.x),
                    mix(controls[2].ground, controls[3].ground, gl_TessCoord.x), gl_TessCoord.y);
  float height = heightAt(ground);
  surface.normal = normalAt(ground);
  surface.height = height;
  surface.debugColor = controls[0].debugColor * detail;
  gl_Position = camera.viewProjection * vec4(ground.x, height, ground.y, 1.0);
}
