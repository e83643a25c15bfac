"""Sends programs through the whole link, which must refuse each or give valid SPIR-V."""

import re
import shlex
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from tools.corpus.worker import Worker, WorkerDied

GOOD_OUTCOMES = {"linked", "refused"}
OTHER_TARGETS = ("json,header", "glsl", "essl310", "hlsl50", "msl21", "gfx1030")


@dataclass(frozen=True)
class Trial:
    name: str
    # Writes the files into a folder, and gives glsl-link's arguments for each link.
    prepare: Callable[[Path], list[list[str]]]


def _run(worker: Worker, arguments: list[str]) -> tuple[str, str]:
    try:
        outcome, detail = worker.ask(arguments)
    except WorkerDied as death:
        return "crashed", str(death)
    return outcome, detail


def _keep(trial: Trial, options: list[str], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for arguments in trial.prepare(folder):
        print(f"  glsl-link {shlex.join(options + arguments)}", flush=True)


def run_trials(
    worker: Worker, trials: Iterable[Trial], options: Iterable[str] = (), keep: Path | None = None
) -> Counter[str]:
    """Prints every crash and the first of each other kind of fault, with its files in `keep`."""
    common = ["--validate-ir", *options]
    outcomes: Counter[str] = Counter()
    kinds = set()
    for trial in trials:
        with tempfile.TemporaryDirectory() as folder:
            results = [_run(worker, common + it) for it in trial.prepare(Path(folder))]
        for outcome, detail in results:
            outcomes[outcome] += 1
            kind = re.sub(r"\S*[\d'%]\S*", "", detail)[:60]  # Without its names and numbers.
            if outcome == "crashed" or (outcome not in GOOD_OUTCOMES and kind not in kinds):
                kinds.add(kind)
                print(f"{trial.name}: {detail[:300]}", flush=True)
                if keep:
                    _keep(trial, common, keep / Path(trial.name).stem)
    return outcomes
