#version 450
layout(location = 0) in vec4 position;
layout(location = 1) in vec4 weights;
layout(location = 0) out vec4 smooth_value;
layout(location = 1) noperspective out vec2 linear_value;
layout(location = 2) flat out ivec2 flat_value;
out float gl_ClipDistance[2];
void main() {
  gl_Position = position;
  smooth_value = weights;
  linear_value = position.xy;
  flat_value = ivec2(gl_VertexIndex, gl_InstanceIndex);
  gl_ClipDistance[0] = position.x + 0.6;
  gl_ClipDistance[1] = 0.7 - position.y;
}
