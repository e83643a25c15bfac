#version 450
layout(location = 0) flat in ivec4 numbers;
layout(location = 0) out ivec4 color;
void main() { color = numbers + 256 * gl_PrimitiveID; }
