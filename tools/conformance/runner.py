"""Runs shader_test files under piglit's shader_runner, on llvmpipe."""

import os
import re
import subprocess
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from tools.conformance.shader_test import find_piglit, parse

BATCH_SIZE = 50
SECONDS_A_TEST = 120


@dataclass(frozen=True)
class Run:
    result: str  # "pass", "fail", "skip" or "crash".
    log: str = ""


def runner_for(file: Path) -> str:
    for requirement in parse(file).requirements:
        if match := re.match(r"GL ES *>= *(\d)", requirement):
            return f"shader_runner_gles{match[1]}"
    return "shader_runner"


def execute(runner: str, arguments: list[str]) -> str:
    piglit = find_piglit()
    environment = os.environ | {
        "PIGLIT_PLATFORM": "surfaceless_egl",
        "PIGLIT_SOURCE_DIR": str(piglit),
        "LIBGL_ALWAYS_SOFTWARE": "1",
        "LP_NUM_THREADS": "0",
    }
    try:
        return subprocess.run(
            [piglit / "bin" / runner, *arguments, "-auto", "-fbo", "-ignore-missing-uniforms"],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=environment,
            errors="replace",
            timeout=SECONDS_A_TEST,
            check=False,
        ).stdout
    except subprocess.TimeoutExpired:
        return "timed out"


def run_alone(file: Path) -> Run:
    log = execute(runner_for(file), [str(file)])
    match = re.search(r'PIGLIT: \{"result": "(\w+)"', log)
    return Run(match[1] if match else "crash", log)


def run_all(files: list[Path]) -> dict[Path, Run]:
    """Files must differ in their stems. Many in one process run three times as fast, but leak
    state into each other, so all that do not pass run again alone."""
    by_runner = defaultdict(list)
    for file in files:
        by_runner[runner_for(file)].append(file)
    runs = {}
    for runner, pending in by_runner.items():
        while pending:
            batch = pending[:BATCH_SIZE]
            log = execute(runner, [*map(str, batch), "-report-subtests"])
            results = dict(re.findall(r'"subtest": \{"([^"]+)" : "(\w+)"', log))
            # A test may end the process; those after it go into the next batch.
            done = batch[: len(results) + 1]
            for file in done:
                runs[file] = Run("pass") if results.get(file.stem) == "pass" else run_alone(file)
            pending = pending[len(done) :]
    return runs
