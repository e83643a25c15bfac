#version 450
#extension GL_ARB_shader_draw_parameters : require
layout(location = 0) in vec4 position;
layout(location = 1) in vec2 instance_shift;
layout(location = 2) in ivec4 instance_numbers;
layout(location = 0) flat out ivec4 numbers;
void main() {
  gl_Position = position + vec4(instance_shift, 0, 0);
  numbers = instance_numbers + 4 * ivec4(gl_VertexIndex, gl_InstanceIndex, 0, gl_BaseInstanceARB);
}
