#version 450
#extension GL_EXT_demote_to_helper_invocation : require
layout(location = 0) in vec4 smooth_value;
layout(location = 1) noperspective in vec2 linear_value;
layout(location = 2) flat in ivec2 flat_value;
layout(location = 0) out vec4 color;
layout(location = 2) out ivec4 numbers;
layout(location = 3) out vec4 slopes;
layout(binding = 0) uniform sampler2D plane;
layout(binding = 1) uniform sampler2DShadow shadow;
void main() {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  if (pixel.x % 7 == 3) demote;
  vec2 wave = sin(linear_value * 3.0);
  slopes = vec4(dFdxFine(wave.x), dFdyFine(wave.y), fwidthCoarse(linear_value.x), dFdy(linear_value.y)) * 8.0;
  color = texture(plane, smooth_value.xy, 0.5) + interpolateAtOffset(smooth_value, vec2(0.25, -0.125));
  color.x += texture(shadow, vec3(linear_value, 2.0)) + gl_ClipDistance[1] + gl_FragCoord.w;
  int steps = 0;
  for (int left = pixel.y % 5 - 1; left != 0; --left) {
    if (left < 0) discard;  // Or the loop would not end.
    ++steps;
  }
  numbers = ivec4(flat_value.x + flat_value.y, gl_PrimitiveID, steps, gl_FrontFacing);
  gl_FragDepth = gl_FragCoord.z * 0.5;
}
