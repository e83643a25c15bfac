#version 450
// One vertex stage serves every material, so it writes all that any of them may read.
#include "include/frame.glsl"

layout(push_constant) uniform Object { mat4 model; } object;

layout(location = 0) in vec3 inPosition;
layout(location = 1) in vec3 inNormal;
layout(location = 2) in vec4 inTangent;
layout(location = 3) in vec2 inUv;

out vec3 world;
out vec3 normal;
out vec4 tangent;
out vec2 uv;
out vec2 detailUv;
out vec4 lastClip;
out float occlusion;

void main() {
  vec4 position = object.model * vec4(inPosition, 1.0);
  world = position.xyz;
  normal = mat3(object.model) * inNormal;
  tangent = vec4(mat3(object.model) * inTangent.xyz, inTangent.w);
  uv = inUv;
  detailUv = inUv;
  lastClip = frame.lastViewProjection * position;
  occlusion = 1.0;
  gl_Position = frame.viewProjection * position;
}
