"""Measures batches of the forward example: threads, memory, the cache and relinking."""

import hashlib
import json
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from tools.corpus.programs import ROOT, default_command

FILES = ["forward.vert", "forward.frag", "lighting.glsl"]
PASSES = 3
LARGE_PROGRAM_STATEMENTS = 500  # Each is five instructions.


@dataclass
class Run:
    cpu: float
    wall: float
    peak_mib: float
    digest: str  # Of all the outputs.


def edit(path: Path, old: str, new: str) -> None:
    text = path.read_text()
    assert old in text, f"{path.name} has no {old}"
    path.write_text(text.replace(old, new))


def write_batch(folder: Path, count: int, every_file: bool = False, large: bool = False) -> Path:
    """The permutations differ in a number in the fragment file, and perhaps in the others too."""
    shutil.copytree(ROOT / "examples/forward", folder)
    edit(folder / "forward.frag", "* 4.0", "* float(VARIANT)")
    if every_file:
        edit(folder / "include/frame.glsl", "struct", "const int kVariant = VARIANT;\nstruct")
    if large:
        steps = (f"lit += sin(lit.yzx * {i}.5) * world;" for i in range(LARGE_PROGRAM_STATEMENTS))
        edit(folder / "forward.frag", "#if FOG", "\n".join([*steps, "#if FOG"]))
    axes = {"NORMAL_MAP": [0, 1], "FOG": [0, 1], "VARIANT": list(range(2, 2 + count // 4))}
    manifest = folder / "batch.json"
    manifest.write_text(
        json.dumps({"programs": [{"name": "p", "files": FILES, "permutations": axes}]})
    )
    return manifest


def run(manifest: Path, *options: str) -> Run:
    with tempfile.TemporaryDirectory() as outputs:
        start = time.perf_counter()
        command = [str(default_command()), f"--batch={manifest}", "-o", outputs, *options]
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != 0:
            raise SystemExit(f"the batch {manifest.parent.name} fails")
        digest = hashlib.sha256()
        for path in sorted(Path(outputs).iterdir()):
            digest.update(path.name.encode() + path.read_bytes())
    return Run(usage.ru_utime + usage.ru_stime, wall, usage.ru_maxrss / 1024, digest.hexdigest())


def compare(title: str, measure: str, *sides: tuple[Path, list[str]]) -> None:
    """Prints how many times faster the second side is. The sides take turns."""
    passes = [[run(manifest, *options) for manifest, options in sides] for _ in range(PASSES)]
    runs = [it for both in passes for it in both]
    if sides[0][0] == sides[1][0] and len({it.digest for it in runs}) != 1:
        raise SystemExit(f"{title}: the outputs differ")
    slow, fast = (statistics.median(getattr(it, measure) for it in runs[i::2]) for i in (0, 1))
    peak = max(it.peak_mib for it in runs)
    print(f"| {title} | {measure} | {slow:.2f} | {fast:.2f} | {slow / fast:.2f}x | {peak:.0f} |")


def main() -> None:
    print(
        "| Comparison | Time | Without, s | With, s | Gain | Peak MiB |\n|---|---|---|---|---|---|"
    )
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        example = write_batch(scratch / "example", 5000)
        afresh = write_batch(scratch / "afresh", 5000, every_file=True)
        large = write_batch(scratch / "large", 200, large=True)
        cached = ["-j1", f"--cache={scratch}/cache"]
        for manifest in (example, large):
            run(manifest, *cached)
        compare("Two threads", "wall", (example, ["-j1"]), (example, ["-j2"]))
        compare("The cache", "cpu", (example, ["-j1"]), (example, cached))
        compare("The cache, large program", "cpu", (large, ["-j1"]), (large, cached))
        compare("Reusing two of three files", "cpu", (afresh, ["-j1"]), (example, ["-j1"]))


if __name__ == "__main__":
    main()
