"""Makes GLSL programs from a seed."""
