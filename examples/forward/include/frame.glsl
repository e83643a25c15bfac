// What stays the same for a whole frame.
const int kLightCount = 4;

struct Light {
  vec4 position;  // w is the radius.
  vec4 color;
};

layout(std140) uniform Frame {
  mat4 viewProjection;
  mat4 lastViewProjection;
  vec4 eye;
  vec4 fog;  // The colour, then the density.
  Light lights[kLightCount];
} frame;
