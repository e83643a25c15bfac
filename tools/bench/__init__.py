"""Measures glsl-link beside its peers."""
