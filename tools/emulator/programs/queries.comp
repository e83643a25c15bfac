#version 450
#include "results.glsl"
layout(binding = 1) uniform sampler1DArray line;
layout(binding = 3) uniform sampler3D volume;
layout(binding = 4) uniform samplerCubeArray cubes;
layout(binding = 7) uniform samplerBuffer texels;
layout(binding = 8) uniform sampler2DMS samples;
layout(binding = 11, rgba32f) uniform image2DArray stored;
void main() {
  put(vec4(textureSize(line, 1), textureSize(texels), textureSamples(samples)));
  put(vec4(textureSize(cubes, 1), textureQueryLevels(volume)));
  put(vec3(imageSize(stored)));
  put(bits(1));
}
