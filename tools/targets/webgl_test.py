#!/usr/bin/env python3
"""Our essl300 and essl100 draw the right colours in Chromium's WebGL 2 and WebGL 1."""

import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from tools.corpus.programs import Program
from tools.targets.emit import emit

FILES = ("forward.vert", "forward.frag", "lighting.glsl")
IDENTITY = [float(row == column) for column in range(4) for row in range(4)]
ALBEDO = [200, 102, 51, 255]
LIGHT = [0.5, 0.75, 1.0]
FAR_LIGHT = {"position": [0, 0, 9, 1]}
# A triangle that faces the eye, with one light straight above its middle, a quarter of its radius
# away.
VALUES = {
    "inPosition": [-1, -1, 0, 3, -1, 0, -1, 3, 0],
    "inNormal": [0, 0, 1] * 3,
    "inUv": [0, 0] * 3,
    "model": IDENTITY,
    "albedoMap": ALBEDO,
    "Frame": {
        "viewProjection": IDENTITY,
        "eye": [0, 0, 2],
        "lights": [FAR_LIGHT, {"position": [0, 0, 1, 4], "color": LIGHT}, FAR_LIGHT, FAR_LIGHT],
    },
}
# WebGL 1 takes these loops and indices, and must take them once they are optimised.
LOOPS = {
    "a.vert": "#version 100\nattribute vec4 corner;\nvoid main() { gl_Position = corner; }",
    "a.frag": """#version 100
precision highp float;
uniform float values[200];
float FirstOver(float least) {
  for (int i = 0; i < 200; ++i) {
    if (values[i] > least) return values[i];
  }
  return 0.8;
}
void main() {
  float sum = 0.0;
  for (int i = 0; i < 100; ++i) sum += (values[2 * i + 1] - values[2 * i]) * values[2 * i + 1];
  gl_FragColor = vec4(40.0 * sum, FirstOver(0.0995), FirstOver(0.5), 1.0);
}""",
}
CHROMIUM_FLAGS = [
    "--headless",
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND",
]


def expected_pixel() -> list[float]:
    detail = 0.75 + 0.25 * ALBEDO[1] / 255
    albedo = [channel / 255 * detail for channel in ALBEDO[:3]]
    strength = (1 - 1 / 4) ** 2
    return [
        255 * (own * 0.08 + light * strength * (own + 1))
        for own, light in zip(albedo, LIGHT, strict=True)
    ]


def load(page: Path) -> str:
    as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
    profile = f"--user-data-dir={page.parent / 'profile'}"
    command = ["chromium", *CHROMIUM_FLAGS, *as_root, profile, "--dump-dom", page.as_uri()]
    environment = os.environ | {"HOME": str(page.parent), "TMPDIR": str(page.parent)}
    result = subprocess.run(
        command, capture_output=True, text=True, env=environment, timeout=200, check=True
    )
    return result.stdout.partition("<output>")[2].partition("</output>")[0]


class WebGlTest(unittest.TestCase):
    def setUp(self) -> None:
        # Chromium puts a socket there, whose path must be short.
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(dir="/tmp")))

    def check(self, program: Program, target: str, pixel: list[float]) -> None:
        emitted = emit(program, [target, "json"], [], self.folder)
        data = {"sources": emitted.stages, "reflection": emitted.reflection(), "values": VALUES}
        (self.folder / "program.js").write_text(f"const PROGRAM = {json.dumps(data)};")
        shutil.copy("tools/targets/webgl.js", self.folder)
        page = "webgl1.html" if target == "essl100" else "webgl2.html"
        shown = load(Path(shutil.copy(f"tools/targets/{page}", self.folder)))
        self.assertRegex(shown, "^pixel ")
        for actual, expected in zip(shown.split()[1:4], pixel, strict=True):
            self.assertAlmostEqual(int(actual), expected, delta=1.5)

    def test_the_forward_example_draws(self) -> None:
        program = Program("forward", tuple(Path("examples/forward", name) for name in FILES))
        self.check(program, "essl300", expected_pixel())

    def test_optimised_loops_draw_in_webgl_1(self) -> None:
        for name, text in LOOPS.items():
            (self.folder / name).write_text(text)
        program = Program("loops", tuple(self.folder / name for name in LOOPS))
        self.check(program, "essl100", [255 * 0.4, 255 * 0.1, 255 * 0.8])


if __name__ == "__main__":
    unittest.main()
