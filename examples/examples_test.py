#!/usr/bin/env python3
"""Runs the example programs and the README's commands."""

import glob
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path.cwd()
LAVAPIPE = {
    "VK_ICD_FILENAMES": ":".join(glob.glob("/usr/share/vulkan/icd.d/lvp_icd*.json")),
    "VK_INSTANCE_LAYERS": "VK_LAYER_KHRONOS_validation",
    "ASAN_OPTIONS": "detect_leaks=0",  # The driver has its own.
}


class ExamplesTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def output_of(self, *command: str | Path, **environment: str) -> bytes:
        process = subprocess.run(
            command, cwd=self.folder, env=os.environ | environment, capture_output=True, check=False
        )
        self.assertEqual(process.returncode, 0, process.stderr.decode())
        return process.stdout

    def test_c_program_gets_both_stages_and_the_reflection(self) -> None:
        names = re.findall(
            r"(\S+): [1-9]\d+ bytes", self.output_of(ROOT / "examples/link").decode()
        )
        self.assertEqual(names, ["cube.vert.spv", "cube.frag.spv", "cube.json"])

    def test_vulkan_program_draws_a_lit_ball(self) -> None:
        draw = [ROOT / "examples/draw", ROOT / "examples/forward", self.folder / "ball.png"]
        self.assertEqual(self.output_of(*draw, **LAVAPIPE), b"", "the validation layer complains")
        pixels = self.output_of("pngtopnm", "ball.png")[-256 * 256 * 3 :]

        def mean(left: int, top: int, channel: int) -> float:
            rows = [(y * 256 + left) * 3 + channel for y in range(top, top + 32)]
            return sum(sum(pixels[row : row + 32 * 3 : 3]) for row in rows) / 32**2

        red, blue = 0, 2
        self.assertEqual(mean(0, 0, red), 0)
        self.assertGreater(mean(72, 72, red), 160, "the warm light is at the upper left")
        self.assertLess(mean(180, 150, red), 100)
        self.assertGreater(
            mean(180, 150, blue), mean(112, 190, blue), "the blue one is at the right"
        )

    def test_shared_library_exports_only_the_public_headers(self) -> None:
        library = ROOT / "api/libglsl_link.so.0"
        symbols = self.output_of("nm", "-DCj", "--defined-only", library).decode().splitlines()
        public = r"glsl_link(_|::(Format|Linker::|Result::|SetOption|StageOfSuffix|Version))"
        self.assertIn("glsl_link_link", symbols)
        self.assertEqual([symbol for symbol in symbols if not re.match(public, symbol)], [])

    def test_readme_commands_print_what_it_shows(self) -> None:
        for name in ["forward", "terrain"]:
            shutil.copytree(ROOT / "examples" / name, self.folder / "examples" / name)
        shutil.copy(ROOT / "examples/programs.json", self.folder / "examples")
        blocks = re.findall(r"```console\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)
        _, *steps = re.split(r"^\$ ((?:.*\\\n)*.*)\n", "".join(blocks), flags=re.MULTILINE)
        self.assertGreater(len(steps), 2)
        for command, shown in zip(steps[::2], steps[1::2], strict=True):
            if command == "./dev test":  # Which is running.
                continue
            line = command.replace("./dev run", str(ROOT / "cli/glsl-link")) + " 2>&1"
            self.assertEqual(self.output_of("bash", "-c", line).decode(), shown, command)


if __name__ == "__main__":
    unittest.main()
