"""The golden cases as a corpus."""

import re
import shlex
import tempfile
from collections.abc import Iterator
from pathlib import Path

from testdata.golden import TESTDATA, Case, find_cases
from tools.corpus.programs import STAGES, Program

OPTIONS_OF_THE_PROGRAM = ("-D", "--dialect=", "--target-env=vulkan", "--xfb=", "--separable")


def _program_of(name: str, command: str, folder: Path) -> Program:
    files, options = [], []
    link = re.sub(r" -([DI]) ", r" -\1", re.split(r"\||&&", command)[0])
    for word in shlex.split(link):
        if word.startswith(OPTIONS_OF_THE_PROGRAM):
            options.append(word)
        elif word.startswith("-I"):
            options.append(f"-I{folder / word[2:]}")
        elif word.endswith((*STAGES, ".glsl")) and not word.startswith("/"):
            files += sorted(folder.glob(word))
    return Program(name, tuple(files), tuple(options))


def golden_programs(only: str = "") -> Iterator[Program]:
    """What each case first links, if that succeeds. Its files last until the next is taken."""
    for path in find_cases([only]):
        case = Case.read(path)
        command, output = case.steps[0]
        if command.startswith("glsl-link ") and "error" not in output:
            with tempfile.TemporaryDirectory() as folder:
                case.unpack(Path(folder))
                name = str(path.relative_to(TESTDATA)).removesuffix("/expect.txt")
                if (program := _program_of(name, command, Path(folder))).files:
                    yield program
