"""Renders programs before and after glsl-link, and compares."""
