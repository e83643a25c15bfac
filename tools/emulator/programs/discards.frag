#version 450
// A discarded lane runs on as a helper, and would never leave these loops by their own conditions.
layout(location = 0) centroid in vec4 smooth_value;
layout(location = 0) out vec4 color;
layout(binding = 0) uniform Uniforms { uint given; };
void main() {
  // Lavapipe cuts such loops short, for a whole block of pixels.
  uvec2 pixel = uvec2(gl_FragCoord.x, gl_FragCoord.y / 4.0);
  color = smooth_value;
  // The inner loop comes before the discard, but runs again after it.
  for (uint outer = 0u; outer < 2u + given / 1000u; ++outer) {
    for (uint left = (pixel.y + outer) % 7u - outer; left != 0u; --left) color.y += 0.125;
    if ((pixel.y + 1u) % 7u == 0u) discard;
  }
  // This one is uniform, while living lanes wait outside.
  if (pixel.x % 5u == 1u) {
    for (uint turn = given + 1u; turn != 0u; ++turn) {
      if (turn > given + pixel.y % 3u) discard;
    }
    if (given < 1000u) discard;
  }
}
