#version 450
layout(vertices = 4) out;
layout(location = 0) in vec3 shade[];
layout(location = 0) out vec3 corner[];
layout(location = 1) patch out vec3 sum;
void main() {
  int source = gl_InvocationID % gl_PatchVerticesIn;
  gl_out[gl_InvocationID].gl_Position = gl_in[source].gl_Position + vec4(0.1 * gl_InvocationID, 0, 0, 0);
  corner[gl_InvocationID] = shade[source] + gl_PrimitiveID;
  gl_TessLevelOuter[gl_InvocationID] = 1.5 + gl_InvocationID;
  barrier();
  if (gl_InvocationID != 1) return;
  sum = corner[0] + corner[3];
  gl_TessLevelInner = float[](2.0, 3.0);
}
