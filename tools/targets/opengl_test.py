#!/usr/bin/env python3
"""Mesa's OpenGL draws our SPIR-V for OpenGL, and what --clip=vulkan makes of a program."""

import json
import tempfile
import unittest
from pathlib import Path
from typing import Any

from tools.conformance.runner import run_alone
from tools.conformance.shader_test import run_glsl_link
from tools.targets.checks import SECTIONS

REQUIREMENTS = {
    "glsl400": "GLSL >= 4.00",
    "essl300": "GL ES >= 3.0\nGLSL ES >= 3.00",
    "spirv": "SPIRV ONLY\nGL >= 4.5\nGLSL >= 4.50",
}
SIDE = 250  # Of piglit's window.

# In Vulkan, a counter-clockwise triangle over the upper left half, at a depth of 0.25.
TRIANGLE = {
    "a.vert": """#version 450
void main() {
  const vec2 corners[3] = vec2[](vec2(-1, -1), vec2(-1, 1), vec2(1, -1));
  gl_Position = 2.0 * vec4(corners[gl_VertexIndex], 0.25, 1.0);
}""",
    "a.frag": f"""#version 450
layout(location = 0) out vec4 color;
void main() {{
  color = vec4(gl_FragCoord.y / {SIDE}, gl_FragCoord.z, dFdy(gl_FragCoord.y), gl_FrontFacing);
}}""",
}
# Vulkan's domain has its origin at the upper left, so `cw` keeps the patch's own winding.
TESSELLATION = {
    "a.tesc": """#version 450
layout(vertices = 3) out;
void main() {
  gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
  gl_TessLevelOuter = float[](1.0, 1.0, 1.0, 1.0);
  gl_TessLevelInner = float[](1.0, 1.0);
}""",
    "a.tese": """#version 450
layout(triangles, cw) in;
void main() {
  gl_Position =
      mat3x4(gl_in[0].gl_Position, gl_in[1].gl_Position, gl_in[2].gl_Position) * gl_TessCoord;
}""",
}
TRIANGLE_PROBES = f"""probe rgba 100 {SIDE - 26} {25.5 / SIDE} 0.25 1 1
probe rgba 100 25 0 0 0 0"""

RECTANGLE = """#version 450
layout(location = 0) in vec4 piglit_vertex;
layout(location = 0) out vec2 uv;
void main() { uv = piglit_vertex.xy * 0.5 + 0.5; gl_Position = piglit_vertex; }"""
OPENGL_UNIFORMS = """#version 450
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
layout(location = 0) uniform sampler2D map;
uniform bool is_lit;
uniform float gains[2];
uniform vec4 tint = vec4(0.0, 0.0, 0.25, 0.0);
void main() { color = tint + (is_lit ? gains[1] : 0.0) * texture(map, uv); }"""
VULKAN_RESOURCES = """#version 450
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
layout(set = 0, binding = 3) uniform sampler2D unused;
layout(set = 1, binding = 0) uniform texture2D map;
layout(set = 1, binding = 1) uniform sampler nearest;
layout(push_constant) uniform Push { float bias; float gain; };
void main() { color = bias + gain * texture(sampler2D(map, nearest), uv); }"""


class OpenGlTest(unittest.TestCase):
    def link(self, sources: dict[str, str], target: str, *options: str) -> dict[str, Any]:
        """Keeps the shaders for `draw`, and gives the slot of each name."""
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        for name, text in sources.items():
            (self.folder / name).write_text(text)
        files = [str(self.folder / name) for name in sources]
        outputs = [f"--target={target},json", "--target-env=opengl", "-S", f"-o{self.folder}/p"]
        link = run_glsl_link([*files, *outputs, *options])
        self.assertEqual(link.stderr, "")
        emitted = json.loads((self.folder / "p.json").read_text())["targets"][target]
        self.shaders = f"[require]\n{REQUIREMENTS[target]}\n"
        kind, suffix = (" spirv", "asm") if target == "spirv" else ("", "")
        for stage in emitted["stages"]:
            text = (self.folder / f"p{stage['suffix']}{suffix}").read_text()
            self.shaders += f"[{SECTIONS[stage['stage']]}{kind}]\n{text}\n"
        return {each["name"]: each.get("slot") for each in emitted["placements"]}

    def draw(self, *commands: str) -> None:
        file = self.folder / "p.shader_test"
        lines = ["[test]", "clear color 0 0 0 0", "clear", *commands]
        file.write_text(self.shaders + "\n".join(lines) + "\n")
        run = run_alone(file)
        self.assertEqual(run.result, "pass", run.log)

    def test_a_vulkan_program_draws_its_own_picture(self) -> None:
        for target in REQUIREMENTS:
            with self.subTest(target):
                slots = self.link(TRIANGLE, target, "--clip=vulkan")
                heights = [f"uniform float {name} {SIDE}" for name in slots if "Height" in name]
                self.draw(*heights, "draw arrays GL_TRIANGLES 0 3", TRIANGLE_PROBES)

    def test_a_vulkan_patch_keeps_its_front(self) -> None:
        for target in ["glsl400", "spirv"]:
            with self.subTest(target):
                self.link(TRIANGLE | TESSELLATION, target, "--clip=vulkan")
                self.draw("draw arrays GL_PATCHES 0 3", TRIANGLE_PROBES)

    def test_spirv_takes_loose_uniforms_by_location(self) -> None:
        sources = {"a.vert": RECTANGLE, "a.frag": OPENGL_UNIFORMS}
        slots = self.link(sources, "spirv", "--dialect=opengl")
        self.draw(
            f"texture rgbw {slots['map']} (8, 8)",
            f"uniform int {slots['is_lit']} 1",
            f"uniform float {slots['gains'] + 1} 0.5",
            "draw rect -1 -1 2 2",
            "probe rgba 200 50 0 0.5 0.25 0.5",
        )

    def test_spirv_takes_vulkans_resources_in_opengls_slots(self) -> None:
        slots = self.link({"a.vert": RECTANGLE, "a.frag": VULKAN_RESOURCES}, "spirv")
        self.draw(
            f"texture rgbw {slots['map']} (8, 8)",
            f"uniform float {slots['Push']} 0.25",
            f"uniform float {slots['Push'] + 1} 0.5",
            "draw rect -1 -1 2 2",
            "probe rgba 200 50 0.25 0.75 0.25 0.75",
        )


if __name__ == "__main__":
    unittest.main()
