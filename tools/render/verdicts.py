"""Asks a worker for the verdict on each program, and totals the answers."""

import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from tools.corpus.programs import Program
from tools.corpus.worker import Worker, WorkerDied
from tools.generate.random_program import make_program

FAULTS = ("differs", "invalid", "crashes", "error")
LONGEST_DETAIL = 400


@dataclass(frozen=True)
class Verdict:
    outcome: str  # One of serve.h's, "crashes" or "error".
    detail: str = ""
    reference: str = ""


def judge(worker: Worker, arguments: list[str]) -> Verdict:
    try:
        return Verdict(*worker.ask(arguments))
    except WorkerDied as death:
        is_ours = not death.step.startswith("the reference")
        return Verdict("crashes" if is_ours else "unrunnable", str(death))


def generated_programs(seeds: range, pipelines: list[str] | None = None) -> Iterator[Program]:
    """Each program's files last until the next is taken."""
    for seed in seeds:
        with tempfile.TemporaryDirectory() as folder:
            yield make_program(seed, pipelines).write(Path(folder))


class Tally:
    def __init__(self) -> None:
        self.outcomes: Counter[str] = Counter()
        self.references: Counter[str] = Counter()

    def add(self, verdict: Verdict) -> None:
        self.outcomes[verdict.outcome] += 1
        if verdict.outcome == "same" and verdict.reference:
            self.references[verdict.reference] += 1

    def __str__(self) -> str:
        total = self.outcomes.total()
        outcomes = ", ".join(f"{count} {name}" for name, count in self.outcomes.most_common())
        references = ", ".join(
            f"{count} as {name}" for name, count in self.references.most_common()
        )
        share = self.outcomes["same"] / max(total, 1)
        return f"{total} programs: {outcomes}\n{share:.1%} count and are the same: {references}"


def compare_all(
    programs: Iterable[Program], worker: Worker, options: list[str], verbose: bool
) -> Tally:
    tally = Tally()
    for program in programs:
        verdict = judge(worker, ["--target-env=vulkan1.2", *program.arguments(), *options])
        tally.add(verdict)
        if verdict.outcome != "same" or verbose:
            against = f" ({verdict.reference})" if verdict.reference else ""
            line = f"{program.name}: {verdict.outcome}{against} {verdict.detail[:LONGEST_DETAIL]}"
            print(line.rstrip(), flush=True)
    return tally
