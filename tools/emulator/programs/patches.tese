#version 450
layout(quads, fractional_odd_spacing, cw) in;
layout(location = 0) in vec3 corner[];
layout(location = 1) patch in vec3 sum;
layout(location = 0) out vec4 tint;
void main() {
  vec2 at = gl_TessCoord.xy;
  gl_Position = mix(mix(gl_in[0].gl_Position, gl_in[1].gl_Position, at.x),
                    mix(gl_in[3].gl_Position, gl_in[2].gl_Position, at.x), at.y);
  tint = vec4(corner[int(at.x > 0.5)] + sum * at.y, gl_TessLevelOuter[2]);
}
