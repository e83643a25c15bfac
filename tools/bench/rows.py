"""The benchmark's comparisons on real programs."""

import json
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from tools.bench.costs import PASSES, Cost, Costs, launch, time_warm
from tools.bench.peers import LARGE_PROGRAM_INSTRUCTIONS, Peers, instructions_in, peer_instructions
from tools.corpus.programs import Program
from tools.corpus.worker import Worker

ENVIRONMENT = "--target-env=vulkan1.2"
GLSLANG_COMMAND = "`glslang -V -O --lto`"
OPTIMIZER = "glslang, spirv-opt"
WARM_ROWS = (
    ("-O0", "glslang"),
    ("-O1", OPTIMIZER),
    ("-O2", OPTIMIZER),
    ("--target=gfx1030", "glslang, RADV"),
    ("--target=glsl450", f"{OPTIMIZER}, SPIRV-Cross"),
    ("--target=hlsl50", f"{OPTIMIZER}, SPIRV-Cross"),
    ("--target=msl21", f"{OPTIMIZER}, SPIRV-Cross"),
    ("--target=spirv,json,header", f"{OPTIMIZER}, SPIRV-Cross"),
)


@dataclass(frozen=True)
class Row:
    work: str
    corpus: str
    peer: str
    ours: Cost
    theirs: Cost
    program_count: int
    slowest: list[tuple[float, str]]  # The programs with the least gain, with that gain.

    @property
    def gain(self) -> float:
        return self.theirs.cpu_ms / self.ours.cpu_ms


@dataclass
class Bench:
    command: Path
    library: Path
    launcher: Worker
    peers: Peers

    def glslang(self, program: Program) -> list[str | Path]:
        return [
            self.peers.glslang,
            "-V",
            "-O",
            "--lto",
            "--target-env",
            "vulkan1.2",
            *program.files,
        ]

    def glsl_link(self, program: Program) -> list[str | Path]:
        return [self.command, ENVIRONMENT, "-o", "p", *program.arguments()]


def is_valid(folder: Path) -> bool:
    return instructions_in(folder) is not None


class Corpus:
    def __init__(self, name: str, programs: list[Program], bench: Bench) -> None:
        self.name = name
        self._programs = programs
        self._bench = bench

    def cold_rows(self) -> Iterator[Row]:
        if not self._is_for_vulkan:
            return
        ours, theirs = self._cold_costs
        yield from self._row("a process each, median", GLSLANG_COMMAND, ours, theirs, Cost.median)

    def batch_rows(self) -> Iterator[Row]:
        if not self._is_for_vulkan or not (theirs := self._cold_costs[1]):
            return
        entries = [{"name": it.name, "files": list(map(str, it.files))} for it in theirs]
        with tempfile.TemporaryDirectory() as folder:
            manifest = Path(folder) / "manifest.json"
            manifest.write_text(json.dumps({"programs": entries}))
            batch = [str(self._bench.command), ENVIRONMENT, "-j1", f"--batch={manifest}", "-o."]
            for work, extra in (("`--batch`", []), ("`--batch`, cached", [f"--cache={folder}/c"])):
                runs = [launch(self._bench.launcher, batch + extra) for _ in range(1 + PASSES)]
                if all(run.is_accepted for run in runs):
                    ours = Cost.median(run.cost for run in runs[1:])
                    peer = f"{GLSLANG_COMMAND} for each"
                    yield Row(
                        work, self.name, peer, ours, Cost.total(theirs.values()), len(theirs), []
                    )

    def warm_rows(self) -> Iterator[Row]:
        peers = self._bench.peers
        if self._is_for_vulkan:
            for option, peer in WARM_ROWS:
                yield from self._warm(f"`{option}`", peer, peers.khronos(), self._sizes, option)
        else:
            for option in ("-O1", "-O2"):
                yield from self._warm(f"`{option}`", "Mesa", peers.mesa(), self._programs, option)
        large = [it for it, size in self._sizes.items() if size >= LARGE_PROGRAM_INSTRUCTIONS]
        yield from self._warm("`-O1`, large programs", OPTIMIZER, peers.khronos(), large, "-O1")

    def phases(self) -> Counter[str]:
        """Nanoseconds in each phase, over one warm pass."""
        with Worker([self._bench.library]) as library:
            for _ in range(2):
                totals: Counter[str] = Counter()
                for program in self._programs:
                    answer = library.ask([ENVIRONMENT, "--time-report", *program.arguments()])
                    totals.update(dict(zip(answer[4::2], map(int, answer[5::2]), strict=True)))
        return totals

    @cached_property
    def _sizes(self) -> dict[Program, int]:
        """Instructions from glslang, for each program that the Khronos tools leave valid."""
        with self._bench.peers.khronos() as khronos:
            sizes = {it: peer_instructions(khronos, it, "-O0") for it in self._programs}
            return {
                program: size
                for program, size in sizes.items()
                if size and peer_instructions(khronos, program, "-O1")
            }

    @cached_property
    def _is_for_vulkan(self) -> bool:
        return 2 * len(self._sizes) > len(self._programs)

    @cached_property
    def _cold_costs(self) -> tuple[Costs, Costs]:
        ours, theirs = {}, {}
        launcher = self._bench.launcher
        for program in self._sizes:
            commands = self._bench.glsl_link(program), self._bench.glslang(program)
            if all(launch(launcher, it, accept=is_valid).is_accepted for it in commands):
                turns = [[launch(launcher, it).cost for it in commands] for _ in range(PASSES)]
                ours[program], theirs[program] = map(Cost.median, zip(*turns, strict=True))
        return ours, theirs

    def _warm(
        self, work: str, peer: str, driver: Worker, programs: Iterable[Program], option: str
    ) -> Iterator[Row]:
        with driver, Worker([self._bench.library]) as library:
            ours, theirs = time_warm([library, driver], list(programs), [ENVIRONMENT, option])
        yield from self._row(f"warm, {work}", peer, ours, theirs, Cost.total)

    def _row(
        self,
        work: str,
        peer: str,
        ours: Costs,
        theirs: Costs,
        summary: Callable[[Iterable[Cost]], Cost],
    ) -> Iterator[Row]:
        if ours:
            gains = sorted((theirs[it].cpu_ms / ours[it].cpu_ms, it.name) for it in ours)
            costs = summary(ours.values()), summary(theirs.values())
            yield Row(work, self.name, peer, *costs, len(ours), gains[:3])
