"""Tools that test and measure glsl-link. Run each from the root, as `python3 -m tools.NAME`."""
