"""Sends mutants of valid programs through the whole link, which must link or refuse each."""

import random
import re
import shlex
import tempfile
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from tools.corpus.golden import golden_programs
from tools.corpus.programs import ROOT, Program, find_programs
from tools.corpus.worker import Worker, WorkerDied
from tools.generate.random_program import Sources, make_program
from tools.stress.mutate import mutate

GENERATED_ORIGINALS = 100
TARGETS = ("spirv",) * 5 + ("spirv,json,header", "glsl", "essl310", "hlsl50", "msl21", "gfx1030")
EXTRAS = ("-O0", "-O2", "-g", "--separable", "--explain", "--clip=opengl")

Original = tuple[Sources, tuple[str, ...]]  # With the options that it needs.


def generated_originals() -> list[Original]:
    return [(make_program(seed), ()) for seed in range(GENERATED_ORIGINALS)]


def load_originals(more: Iterable[Program] = ()) -> list[Original]:
    """The golden cases, the examples, some generated programs, and `more`."""
    originals = generated_originals()
    for corpus in (golden_programs(), find_programs(ROOT / "examples/programs.json"), more):
        for program in corpus:
            texts = {file.name: file.read_text(errors="replace") for file in program.files}
            originals.append((Sources(program.name, texts), program.options))
    return originals


def make_mutant(seed: int, originals: list[Original]) -> Original:
    dice = random.Random(seed)
    sources, options = dice.choice(originals)
    files = dict(sources.files)
    if dice.random() < 0.15:  # The same dice for each file, so that they may change alike.
        files = {name: mutate(text, random.Random(seed)) for name, text in files.items()}
    else:
        name = dice.choice(list(files))
        files[name] = mutate(files[name], dice)
    extras = dice.sample(EXTRAS, dice.randint(0, 2))
    options = (*options, "--validate-ir", f"--target={dice.choice(TARGETS)}", *extras)
    return replace(sources, name=f"mutant-{seed}", files=files), options


def _arguments(mutant: Original, folder: Path) -> list[str]:
    return [*mutant[1], *mutant[0].write(folder).arguments()]


def run_mutants(
    worker: Worker, seeds: range, originals: list[Original], keep: Path | None = None
) -> Counter[str]:
    """Prints the first of each kind of fault, and leaves its files in `keep`."""
    outcomes: Counter[str] = Counter()
    kinds = set()
    for seed in seeds:
        mutant = make_mutant(seed, originals)
        with tempfile.TemporaryDirectory() as folder:
            try:
                outcome, detail = worker.ask(_arguments(mutant, Path(folder)))
            except WorkerDied as death:
                outcome, detail = "fault", f"{death}, seed {seed}"
        outcomes[outcome] += 1
        kind = detail if "seed" in detail else re.sub(r"\S*[\d'%]\S*", "", detail)[:60]
        if outcome not in ("linked", "refused") and kind not in kinds:
            kinds.add(kind)
            print(f"mutant {seed}: {detail[:300]}", flush=True)
            if keep:
                print(f"  glsl-link {shlex.join(_arguments(mutant, keep))}", flush=True)
    return outcomes
