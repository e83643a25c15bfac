#!/usr/bin/env python3
"""What a golden case cannot show: time, other processes, terminals and failing files."""

import json
import os
import pty
import resource
import shutil
import subprocess
import tempfile
import time
import unittest
from pathlib import Path
from typing import Any

COMMAND = os.path.abspath(os.environ.get("GLSL_LINK", "cli/glsl-link"))
EXAMPLE = Path("examples/forward").absolute()
FILES = ["forward.vert", "forward.frag", "lighting.glsl"]
BATCH = ["--batch", "batch.json"]


class CommandTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        shutil.copytree(EXAMPLE, self.folder, dirs_exist_ok=True, copy_function=shutil.copyfile)
        self.write_manifest(levels=4)

    def write_manifest(self, levels: int) -> None:
        axes = {"NORMAL_MAP": [0, 1], "FOG": [0, 1], "LEVEL": list(range(levels))}
        program = {"name": "p", "files": FILES, "permutations": axes, "target": "spirv,json"}
        (self.folder / "batch.json").write_text(json.dumps({"programs": [program]}))

    def start(self, *command: str, **options: Any) -> subprocess.Popen[str]:
        pipes: dict[str, Any] = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        process = subprocess.Popen(command, cwd=self.folder, text=True, **pipes | options)
        self.enterContext(process)
        self.addCleanup(process.kill)
        return process

    def output_of(self, *command: str, status: int = 0, **options: Any) -> str:
        process = self.start(*command, **options)
        output = "".join(text or "" for text in process.communicate(timeout=300))
        self.assertEqual(process.returncode, status, output)
        return output

    def link(self, *arguments: str, status: int = 0, **options: Any) -> str:
        return self.output_of(COMMAND, *arguments, status=status, **options)

    def contents(self, folder: str) -> dict[str, bytes]:
        files = (self.folder / folder).rglob("*")
        return {path.name: path.read_bytes() for path in files if path.is_file()}

    def edit(self, name: str, old: str, new: str) -> None:
        text = (self.folder / name).read_text()
        self.assertIn(old, text)
        (self.folder / "saving").write_text(text.replace(old, new))
        (self.folder / "saving").replace(self.folder / name)

    def test_only_changed_outputs_are_replaced(self) -> None:
        self.link(*FILES, "-o", "out/p")
        for path in (self.folder / "out").iterdir():
            os.utime(path, (1, 1))
        self.edit("lighting.glsl", "48.0", "32.0")
        self.link(*FILES, "-o", "out/p")
        self.assertEqual((self.folder / "out/p.vert.spv").stat().st_mtime, 1)
        self.assertNotEqual((self.folder / "out/p.frag.spv").stat().st_mtime, 1)

    def test_full_disk_leaves_all_earlier_outputs(self) -> None:
        self.link(*FILES, "-o", "out/p", "--target=spirv,json")
        before = self.contents("out")
        self.link(*FILES, "-o", "new/p", "-DNORMAL_MAP=1")
        room = len(self.contents("new")["p.vert.spv"])  # So the first output fits.

        def limit_files() -> None:
            resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

        options = ["-o", "out/p", "--target=spirv,json", "-DNORMAL_MAP=1"]
        output = self.link(*FILES, *options, status=1, preexec_fn=limit_files)
        self.assertRegex(output, "cannot write 'out/p.*': File too large")
        self.assertEqual(self.contents("out"), before)

    def test_unwritable_folder_is_an_error_and_keeps_its_outputs(self) -> None:
        self.link(*FILES, "-o", "out/p")
        before = self.contents("out")
        (self.folder / "out").chmod(0o555)
        self.addCleanup((self.folder / "out").chmod, 0o755)
        # Root writes anywhere, unless it gives that up.
        as_user = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
        output = self.output_of(*as_user, COMMAND, *FILES, "-o", "out/p", "-O0", status=1)
        self.assertIn("cannot write 'out/p.vert.spv': Permission denied", output)
        self.assertEqual(self.contents("out"), before)

    def test_lack_of_memory_is_an_error(self) -> None:
        def limit_memory() -> None:
            resource.setrlimit(resource.RLIMIT_AS, (128 << 20, 128 << 20))

        if self.start(COMMAND, "--version", preexec_fn=limit_memory).wait() != 0:
            self.skipTest("a sanitizer needs more address space")
        output = self.link(*FILES, status=1, preexec_fn=limit_memory)
        self.assertEqual(output, "glsl-link: error: out of memory [memory]\n")

    def test_closed_pipe_is_an_error_and_costs_no_output(self) -> None:
        reader, writer = os.pipe()
        os.close(reader)
        pipes: dict[str, Any] = {"stdout": writer, "stderr": subprocess.PIPE}
        output = self.link(*FILES, "-o", "out/p", "--explain", status=1, **pipes)
        os.close(writer)
        self.assertIn("cannot write 'standard output': Broken pipe", output)
        self.assertEqual(sorted(self.contents("out")), ["p.frag.spv", "p.vert.spv"])

    def test_terminal_gets_color_and_progress(self) -> None:
        self.edit("lighting.glsl", "return color;", "return colour;")
        screen, terminal = pty.openpty()
        environment = os.environ | {"TERM": "xterm", "NO_COLOR": ""}
        self.link(*BATCH, status=2, stderr=terminal, env=environment)
        os.close(terminal)
        with os.fdopen(screen, "rb", buffering=0) as reader:
            shown = reader.read(4096)
        self.assertIn(b"\x1b[1;31merror:", shown)
        self.assertIn(b"] 8/16", shown)

    def test_batch_is_the_same_on_any_threads_and_from_the_cache(self) -> None:
        self.assertIn("; 6 units compiled", self.link(*BATCH, "-o", "one", "-j1"))
        self.link(*BATCH, "-o", "four", "-j4", "--cache=cache")
        summary = self.link(*BATCH, "-o", "cached", "--cache=cache")
        self.assertEqual(summary, "16 linked, 0 failed, 16 from the cache; 0 units compiled\n")
        self.assertEqual(len(self.contents("one")), 16 * 3)
        self.assertEqual(self.contents("four"), self.contents("one"))
        self.assertEqual(self.contents("cached"), self.contents("one"))

    def test_cache_stays_within_its_size(self) -> None:
        self.write_manifest(levels=50)
        self.link(*BATCH, "--cache=cache", "--cache-size=1")
        self.assertIn(sum(map(len, self.contents("cache").values())), range(1 << 17, 1 << 20))

    def test_killed_batch_leaves_only_whole_files(self) -> None:
        self.write_manifest(levels=25)
        self.link(*BATCH, "-o", "whole")
        whole = self.contents("whole")
        for count in range(1, 200, 40):
            folder = self.folder / f"killed{count}"
            folder.mkdir()
            process = self.start(COMMAND, *BATCH, "-o", folder.name, "-j3", "--cache=cache")
            while process.poll() is None and len(os.listdir(folder)) < count:
                time.sleep(0.001)
            process.kill()
            process.wait()
            self.assertLessEqual(self.contents(folder.name).items(), whole.items())
        self.link(*BATCH, "-o", "cached", "--cache=cache")
        self.assertEqual(self.contents("cached"), whole)

    def test_processes_share_a_layout_and_a_cache(self) -> None:
        for index in range(8):
            source = f"#version 450\nuniform sampler2D map{index};\nvoid main() {{}}\n"
            (self.folder / f"{index}.comp").write_text(source)
        shared = ["--layout=layout.json", "--cache=cache"]
        processes = [self.start(COMMAND, f"{index}.comp", *shared) for index in range(8)]
        self.assertEqual([process.communicate()[0] for process in processes], [""] * 8)
        entries = json.loads((self.folder / "layout.json").read_text())["entries"]
        self.assertEqual(sorted(entry["number"] for entry in entries), list(range(8)))

    def test_watch_relinks_what_a_saved_file_affects(self) -> None:
        (self.folder / "other.comp").write_text("#version 450\nvoid main() {}\n")
        programs = [{"name": "p", "files": FILES}, {"name": "q", "files": ["other.comp"]}]
        (self.folder / "batch.json").write_text(json.dumps({"programs": programs}))
        process = self.start(COMMAND, *BATCH, "-o", "out", "--watch")

        def next_summary() -> str:
            assert process.stdout
            return next(str(line) for line in process.stdout if "units compiled" in line)

        self.assertEqual(next_summary(), "2 linked, 0 failed, 0 from the cache; 4 units compiled\n")
        before = self.contents("out")
        self.edit("lighting.glsl", "48.0", "oops")
        self.assertIn("0 linked, 1 failed", next_summary())
        self.assertEqual(self.contents("out"), before)
        self.edit("lighting.glsl", "oops", "32.0")
        self.assertEqual(next_summary(), "1 linked, 0 failed, 0 from the cache; 1 units compiled\n")
        self.assertNotEqual(self.contents("out")["p.frag.spv"], before["p.frag.spv"])

    def test_make_and_ninja_read_awkward_names(self) -> None:
        names = ["two words.h", "cost$.h", "no#1.h", "é:ü.h", "(old) 50%.h", "a=b.h", "[x].h"]
        includes = "".join(f'#include "{name}"\n' for name in names)
        (self.folder / "a.comp").write_text(f"#version 450\n{includes}void main() {{}}\n")
        recipe = f"{COMMAND} a.comp -o p -MF p.d -MT done && touch done"
        (self.folder / "Makefile").write_text(f"done:\n\t{recipe}\n-include p.d\n")
        (self.folder / "build.ninja").write_text(
            f"rule link\n command = {recipe}\n depfile = p.d\nbuild done: link\n"
        )
        for tool in ["make", "ninja"]:
            for name in [*names, "a.comp"]:
                (self.folder / name).touch()
                os.utime(self.folder / name, (1, 1))
            self.assertIn(recipe, self.output_of(tool))
            self.assertNotIn(recipe, self.output_of(tool))
            for name in names:
                os.utime(self.folder / name, (2**32, 2**32))
                self.assertIn(recipe, self.output_of(tool, "-n"), f"{tool} misses {name}")
                os.utime(self.folder / name, (1, 1))


if __name__ == "__main__":
    unittest.main()
