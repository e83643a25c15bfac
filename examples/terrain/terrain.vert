#version 450
// The corners of a flat grid of patches.

layout(location = 0) in vec2 inGround;

out Corner {
  vec2 ground;
  vec3 debugColor;
} corner;

void main() {
  corner.ground = inGround;
  corner.debugColor = vec3(fract(inGround), 0.0);
}
