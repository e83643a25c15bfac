#version 450
layout(triangles, invocations = 2) in;
layout(triangle_strip, max_vertices = 6) out;
layout(location = 0) in vec4 tint[];
layout(location = 0) out vec4 shade;
void main() {
  int count = 3 + (gl_InvocationID + int(tint[0].x > 4.0)) % 3;
  for (int i = 0; i < count; ++i) {
    gl_Position = gl_in[i % 3].gl_Position + vec4(0.3 * gl_InvocationID, 0.1 * (i / 3), 0, 0);
    shade = tint[i % 3] + i;
    EmitVertex();
  }
}
