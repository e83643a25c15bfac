"""Programs as their authors wrote them: piglit's tests, and corpora."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import cycle
from pathlib import Path

from tools.conformance.shader_test import find_piglit, parse
from tools.corpus.programs import Program
from tools.stress.trials import OTHER_TARGETS, Trial


def _prepare_test(test: Path, targets: str, folder: Path) -> list[list[str]]:
    programs = parse(test).write_programs(folder)
    return [[f"--target={targets}", *arguments] for arguments in programs]


def piglit_trials(only: str, every: int) -> Iterator[Trial]:
    """Every shader_test, to SPIR-V. Every other one also goes to a further target, by turns."""
    piglit = find_piglit()
    tests = [test for test in sorted(piglit.rglob("*.shader_test")) if only in str(test)]
    turns = [targets for other in OTHER_TARGETS for targets in ("spirv", f"spirv,{other}")]
    for test, targets in zip(tests[::every], cycle(turns)):
        yield Trial(str(test.relative_to(piglit)), partial(_prepare_test, test, targets))


def _prepare_program(program: Program, _folder: Path) -> list[list[str]]:
    options = ["-O0", "-O1", "-O2", *(f"--target={target}" for target in OTHER_TARGETS)]
    return [[option, *program.arguments()] for option in options]


def corpus_trials(programs: Iterable[Program]) -> Iterator[Trial]:
    """Each program at each level, and to each target."""
    return (Trial(program.name, partial(_prepare_program, program)) for program in programs)
