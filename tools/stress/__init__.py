"""Gives glsl-link damaged, huge and pathological programs."""
