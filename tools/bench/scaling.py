"""How the cost of the command grows with each dimension of a program."""

import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from tools.bench.costs import PASSES, Cost, Run, launch
from tools.bench.rows import ENVIRONMENT, Bench
from tools.corpus.programs import MANIFEST, find_programs
from tools.generate.random_program import write_corpus
from tools.generate.scaled import DIMENSIONS

FACTORS = (1, 10, 100)
PEER_SECONDS = 3


@dataclass(frozen=True)
class Point:
    dimension: str
    size: int
    ours: Cost | None  # None if the program was refused.
    theirs: Run | None  # None if glslang has no such job.


def measure_scaling(bench: Bench) -> Iterator[list[Point]]:
    for dimension, (make, smallest) in DIMENSIONS.items():
        points = []
        for size in (smallest * factor for factor in FACTORS):
            with tempfile.TemporaryDirectory() as name:
                sources = make(size)
                write_corpus(Path(name), [sources])
                program = find_programs(Path(name))[0]
                command: list[str | Path]
                if sources.permutations:
                    batch = f"--batch={name}/{MANIFEST}"
                    command, theirs = [bench.command, ENVIRONMENT, "-j1", batch, "-o."], None
                else:
                    command = bench.glsl_link(program)
                    theirs = launch(bench.launcher, bench.glslang(program), PEER_SECONDS)
                runs = [launch(bench.launcher, command) for _ in range(PASSES)]
            ours = Cost.median(run.cost for run in runs) if runs[0].is_accepted else None
            points.append(Point(dimension, size, ours, theirs))
        yield points
