"""Measures what the link rules cost: their share of a link, and how they grow.

Run it as `python3 -m tools.bench.link_rules [CORPUS...]`.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

from tools.corpus.programs import default_command, find_programs

PHASES = ("resolve names", "check link rules")
RUNS = 5
SIZES = (30, 300, 3000)


def time_checks(arguments: list[str]) -> tuple[float, float] | None:
    """The milliseconds of the checks and of the whole link, each the least of several runs."""
    checks, totals = [], []
    for _ in range(RUNS):
        command = [str(default_command()), "--time-report", *arguments]
        result = subprocess.run(command, capture_output=True, check=False, errors="replace")
        if result.returncode != 0:
            return None
        rows = re.findall(r"^([a-z].*?) +(\d+\.\d+)", result.stdout + result.stderr, re.MULTILINE)
        times = {name: float(milliseconds) for name, milliseconds in rows}
        checks.append(sum(times[phase] for phase in PHASES))
        totals.append(times["total"])
    return min(checks), min(totals)


def write_program(folder: Path, count: int) -> list[str]:
    """Two files a stage, which all declare `count` uniforms, blocks, globals and varyings."""
    files = []
    for stage, direction in (("vert", "out"), ("frag", "in")):
        shared = "".join(
            f"uniform vec4 u{i}; uniform B{i} {{ vec4 m{i}; }}; "
            f"float g{i}; {direction} vec4 v{i};\n"
            for i in range(count)
        )
        for name, function in (("a", "main"), ("b", "other")):
            files.append(folder / f"{name}.{stage}")
            files[-1].write_text(f"#version 330\n{shared}void {function}() {{}}\n")
    return [str(file) for file in files]


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        output = ["--target-env=vulkan1.2", "-o", f"{scratch}/p"]
        for corpus in sys.argv[1:]:
            programs = find_programs(Path(corpus))
            timed = [time_checks([*output, *program.arguments()]) for program in programs]
            checks, total = (sum(column) for column in zip(*filter(None, timed), strict=True))
            linked = sum(each is not None for each in timed)
            print(f"{corpus}: {checks / total:.1%} of the time of {linked} programs")
        for count in SIZES:
            times = time_checks(write_program(Path(scratch), count))
            if times is None:
                raise SystemExit(f"the program of {count} declarations does not link")
            print(f"{count} of each declaration: {times[0]:.2f} ms of {times[1]:.1f} ms")


if __name__ == "__main__":
    main()
