"""What a piece of work costs, in a process of its own or in a warm driver."""

import statistics
import tempfile
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from tools.corpus.programs import Program
from tools.corpus.worker import Worker, WorkerDied

PASSES = 3

Costs = dict[Program, "Cost"]


@dataclass(frozen=True)
class Cost:
    cpu_ms: float
    wall_ms: float
    peak_mib: float

    @staticmethod
    def parse(answer: list[str]) -> "Cost":
        return Cost(int(answer[1]) / 1e6, int(answer[2]) / 1e6, int(answer[3]) / 1024)

    @staticmethod
    def median(costs: Iterable["Cost"]) -> "Cost":
        columns = zip(*((it.cpu_ms, it.wall_ms, it.peak_mib) for it in costs), strict=True)
        return Cost(*map(statistics.median, columns))

    @staticmethod
    def total(costs: Iterable["Cost"]) -> "Cost":
        cpu, wall, peak = zip(*((it.cpu_ms, it.wall_ms, it.peak_mib) for it in costs), strict=True)
        return Cost(sum(cpu), sum(wall), max(peak))


@dataclass(frozen=True)
class Run:
    status: int  # Negative for a signal, as when the time ran out.
    cost: Cost
    log: str
    is_accepted: bool


def launch(
    launcher: Worker,
    command: Sequence[str | Path],
    seconds: int = 100,
    accept: Callable[[Path], bool] = lambda _: True,
) -> Run:
    """Runs the command in an empty folder, which `accept` then sees."""
    with tempfile.TemporaryDirectory() as name:
        answer = launcher.ask([name, str(seconds), *map(str, command)])
        status = int(answer[0])
        log = (Path(name) / "log").read_text(errors="replace")
        return Run(status, Cost.parse(answer), log, status == 0 and accept(Path(name)))


def time_warm(drivers: list[Worker], programs: list[Program], options: list[str]) -> list[Costs]:
    """Each driver's cost for the programs that all can do. Drivers take turns at whole passes, so
    that a slow spell of the machine falls on all. The first pass only warms them."""
    samples: list[dict[Program, list[Cost]]] = [{it: [] for it in programs} for _ in drivers]
    for _ in range(1 + PASSES):
        for driver, costs in zip(drivers, samples, strict=True):
            for program in programs:
                try:
                    answer = driver.ask([*program.arguments(), *options])
                except WorkerDied:
                    continue
                if answer[0] == "ok":
                    costs[program].append(Cost.parse(answer))
            count = max(map(len, costs.values()), default=0)
            programs = [program for program in programs if 0 < len(costs[program]) == count]
    return [{it: Cost.median(costs[it][1:]) for it in programs} for costs in samples]
