"""Mutants of valid programs, with random options and targets. A seed fixes each."""

import random
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from tools.corpus.golden import golden_programs
from tools.corpus.programs import ROOT, Program, find_programs
from tools.generate.random_program import Sources, make_program
from tools.stress.mutate import mutate
from tools.stress.trials import OTHER_TARGETS, Trial

GENERATED_ORIGINALS = 100
TARGETS = ("spirv",) * len(OTHER_TARGETS) + OTHER_TARGETS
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
    options = (*options, f"--target={dice.choice(TARGETS)}", *extras)
    return replace(sources, files=files), options


def _prepare(seed: int, originals: list[Original], folder: Path) -> list[list[str]]:
    sources, options = make_mutant(seed, originals)
    return [[*options, *sources.write(folder).arguments()]]


def mutant_trials(seeds: range, originals: list[Original]) -> Iterator[Trial]:
    return (Trial(f"mutant-{seed}", partial(_prepare, seed, originals)) for seed in seeds)
