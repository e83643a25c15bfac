"""Compiles our HLSL back to SPIR-V with glslang's HLSL front end, and draws that."""

import re
import subprocess
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from tools.corpus.programs import Program
from tools.corpus.worker import Worker
from tools.render.verdicts import Tally, Verdict, judge
from tools.targets.emit import DoesNotLink, Fault, Refusal, emit

LEVELS = (0, 1, 2)
# The scene draws from vertex 0 and instance 0.
BASES = re.compile(r"cbuffer SPIRV_Cross_VertexInfo.*?\};", re.DOTALL)
ZERO_BASES = "static const int SPIRV_Cross_BaseVertex = 0, SPIRV_Cross_BaseInstance = 0;"


def compile_hlsl(text: str, stage: str, output: Path) -> None:
    options = ["-D", "-V", "-e", "main", "-S", stage, "--hlsl-dx-position-w", "-o", str(output)]
    result = subprocess.run(
        ["glslangValidator", "--stdin", *options],
        input=text,
        capture_output=True,
        text=True,
        check=False,
    )
    if result.returncode != 0:
        raise Fault(f"glslang refuses the {stage} stage: {' '.join(result.stdout.split())[:200]}")


def with_vulkan_bindings(text: str, stage: str, placements: list[dict[str, Any]]) -> str:
    """Marks each register with the binding that the reflection gives for it, as a host would bind
    it. Varyings get no mark, so that glslang numbers them in order, as Direct3D does."""
    marks = {}
    for placement in placements:
        if placement["stage"] != stage:
            continue
        mark = "[[vk::push_constant]]"
        if "binding" in placement:
            mark = f"[[vk::binding({placement['binding']}, {placement['set']})]]"
        marks[f"{placement['space']}{placement['slot']}"] = mark
        if "sampler_slot" in placement:
            marks[f"s{placement['sampler_slot']}"] = mark
    text = BASES.sub(ZERO_BASES, text)
    text = re.sub(r"(.*) : register\((\w+).*\)", lambda line: f"{marks[line[2]]} {line[1]}", text)
    if stage != "vert":
        return text
    return re.sub(
        r"struct SPIRV_Cross_Input.*?\};",
        lambda struct: re.sub(r".*TEXCOORD(\d+);", r"[[vk::location(\1)]] \g<0>", struct[0]),
        text,
        flags=re.DOTALL,
    )


def write_modules(program: Program, options: list[str], folder: Path) -> None:
    for level in LEVELS:
        with tempfile.TemporaryDirectory() as scratch:
            emitted = emit(program, ["hlsl50", "json"], [*options, f"-O{level}"], Path(scratch))
            if any(
                each["kind"] == "input_attachment" for each in emitted.reflection()["resources"]
            ):
                raise Refusal("the scene cannot bind an input attachment as a texture")
            placements = emitted.reflection()["targets"]["hlsl50"]["placements"]
            for index, (stage, text) in enumerate(emitted.stages.items()):
                marked = with_vulkan_bindings(text, stage, placements)
                compile_hlsl(marked, stage, folder / f"{level}.{index}.spv")


def render_hlsl(programs: Iterable[Program], worker_path: Path, options: list[str]) -> Tally:
    tally = Tally()
    with tempfile.TemporaryDirectory() as folder, Worker([worker_path, folder]) as worker:
        for program in programs:
            try:
                write_modules(program, options, Path(folder))
                verdict = judge(worker, ["--target-env=vulkan1.2", *program.arguments(), *options])
            except (Refusal, DoesNotLink) as refusal:
                verdict = Verdict("refused", str(refusal))
            except Fault as fault:
                verdict = Verdict("invalid", str(fault))
            tally.add(verdict)
            if verdict.outcome != "same":
                print(f"{program.name}: {verdict.outcome} {verdict.detail[:300]}", flush=True)
    print(tally)
    return tally
