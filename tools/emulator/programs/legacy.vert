#version 120
void main() {
  gl_Position = ftransform();
  // With little of z and w, the seeded planes cut through the primitives.
  gl_ClipVertex = gl_ModelViewMatrix * gl_Vertex * vec4(1.0, 1.0, 0.2, 0.1);
  gl_FrontColor = gl_Color * 2.0;
  gl_BackColor = 1.0 - gl_Color.wzyx;
  gl_FrontSecondaryColor = gl_Vertex;
  gl_BackSecondaryColor = gl_Vertex.yxzw;
  gl_TexCoord[1] = gl_MultiTexCoord0;
}
