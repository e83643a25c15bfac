"""Turns a corpus into SPIR-V from other tools, to be linked in place of its sources."""

import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from tools.corpus.programs import STAGES, Program, stage_of


def compile_stage(source: Path, output: Path, optimized: bool) -> bool:
    commands = [["glslangValidator", "-V", "--target-env", "vulkan1.2", str(source)]]
    if optimized:
        commands.append(["spirv-opt", "-O", "--strip-debug", str(output)])
    return all(
        subprocess.run([*command, "-o", str(output)], capture_output=True, check=False).returncode
        == 0
        for command in commands
    )


def as_spirv(programs: Iterable[Program], optimized: bool) -> Iterator[Program]:
    """Leaves out what glslang refuses. A program's files last until the next one is taken."""
    for program in programs:
        with tempfile.TemporaryDirectory() as scratch:
            sources = sorted(program.files, key=lambda file: STAGES.index(stage_of(file)))
            outputs = tuple(Path(scratch, f"{source.name}.spv") for source in sources)
            pairs = zip(sources, outputs, strict=True)
            if all(compile_stage(source, output, optimized) for source, output in pairs):
                yield Program(program.name, outputs, program.options)
