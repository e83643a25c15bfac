"""How the cost of the command grows with each dimension of a program."""

import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from tools.bench.costs import Cost, Run, launch
from tools.bench.rows import ENVIRONMENT, Bench
from tools.corpus.programs import MANIFEST, find_programs
from tools.generate.random_program import Sources, write_corpus
from tools.generate.scaled import DIMENSIONS

FACTORS = (1, 10, 100)
PEER_SECONDS = 3
TURNS = 9

Command = list[str | Path]


@dataclass(frozen=True)
class Point:
    dimension: str
    size: int
    ours: Cost | None  # None if the program was refused.
    theirs: Run | None  # None if glslang has no such job.


def _prepare(bench: Bench, sources: Sources, folder: Path) -> tuple[Command, Run | None]:
    """Our command for the sources, and glslang's run on them."""
    folder.mkdir()
    write_corpus(folder, [sources])
    if sources.permutations:
        return [bench.command, ENVIRONMENT, "-j1", f"--batch={folder / MANIFEST}", "-o."], None
    program = find_programs(folder)[0]
    return bench.glsl_link(program), launch(bench.launcher, bench.glslang(program), PEER_SECONDS)


def _median(runs: Sequence[Run]) -> Cost | None:
    return Cost.median(run.cost for run in runs) if runs[0].is_accepted else None


def measure_scaling(bench: Bench) -> Iterator[list[Point]]:
    """The sizes take turns, so that a slow spell of the machine falls on all."""
    for dimension, (make, smallest) in DIMENSIONS.items():
        sizes = [smallest * factor for factor in FACTORS]
        with tempfile.TemporaryDirectory() as folder:
            jobs = [_prepare(bench, make(size), Path(folder, str(size))) for size in sizes]
            turns = [[launch(bench.launcher, ours) for ours, _ in jobs] for _ in range(TURNS)]
        yield [
            Point(dimension, size, _median(runs), theirs)
            for size, (_, theirs), *runs in zip(sizes, jobs, *turns, strict=True)
        ]
