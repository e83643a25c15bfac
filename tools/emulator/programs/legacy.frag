#version 120
void main() { gl_FragColor = gl_Color + 0.5 * gl_SecondaryColor + 0.25 * gl_TexCoord[1]; }
