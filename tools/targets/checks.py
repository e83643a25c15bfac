"""Checks each source target's text with what can be had without its vendor's compiler."""

import re
import tempfile
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from tools.conformance.runner import run_all
from tools.conformance.shader_test import SUFFIXES
from tools.corpus.programs import Program
from tools.targets.emit import DoesNotLink, Emitted, Fault, Refusal, emit
from tools.targets.hlsl import compile_hlsl
from tools.targets.structs import hlsl_disagreement, msl_disagreement

SECTIONS = {suffix: section for section, suffix in SUFFIXES.items()}


@dataclass
class Report:
    emitted: int = 0
    refusals: Counter[str] = field(default_factory=Counter)
    faults: dict[str, str] = field(default_factory=dict)

    def print(self, target: str) -> None:
        for name, fault in self.faults.items():
            print(f"{target}: {name}: {fault}")
        print(
            f"{target}: {self.emitted} emitted, of which {len(self.faults)} wrong; "
            f"{self.refusals.total()} refused"
        )
        for reason, count in self.refusals.most_common():
            print(f"  {count:4} {reason}")


def link_test(emitted: Emitted) -> str:
    """A shader_test that only links."""
    first = next(iter(emitted.stages.values()))
    number = max(int(text.split()[1]) for text in emitted.stages.values())
    version = f"{number // 100}.{number % 100:02}"
    if number == 100 or first.splitlines()[0].endswith(" es"):
        api = "2.0" if number == 100 else version[:3]
        require = f"GL ES >= {api}\nGLSL ES >= {version}\n"
    else:
        is_core = number >= 150 and "compatibility" not in first.splitlines()[0]
        require = f"GL {'>= 3.2' if is_core else 'COMPAT >= 2.1'}\nGLSL >= {version}\n"
    if "comp" not in emitted.stages and not {"vert", "frag"} <= emitted.stages.keys():
        require += "SEPARABLE PROGRAM ENABLED\n"
    shaders = "".join(f"[{SECTIONS[stage]}]\n{text}\n" for stage, text in emitted.stages.items())
    return f"[require]\n{require}\n{shaders}[test]\nlink success\n"


def check_text(emitted: Emitted, folder: Path) -> None:
    is_hlsl = emitted.target.startswith("hlsl")
    if is_hlsl:
        for stage, text in emitted.stages.items():
            compile_hlsl(text, stage, folder / f"{stage}.spv")
    if {"vert", "frag"} <= emitted.stages.keys():
        compare = hlsl_disagreement if is_hlsl else msl_disagreement
        if disagreement := compare(emitted.stages["vert"], emitted.stages["frag"]):
            raise Fault(disagreement)


def check_targets(
    programs: Iterable[Program], targets: list[str], options: list[str]
) -> dict[str, Report]:
    reports = {target: Report() for target in targets}
    link_tests: dict[Path, tuple[Report, str]] = {}
    with tempfile.TemporaryDirectory() as scratch:
        for program in programs:
            for target, report in reports.items():
                folder = Path(tempfile.mkdtemp(dir=scratch))
                try:
                    emitted = emit(program, [target], options, folder)
                    report.emitted += 1
                    if target.startswith(("glsl", "essl")):
                        file = folder / f"{folder.name}.shader_test"
                        file.write_text(link_test(emitted))
                        link_tests[file] = (report, program.name)
                    else:
                        check_text(emitted, folder)
                except Refusal as refusal:
                    report.refusals[re.sub(r" \[[a-z-]+\]$", "", str(refusal))] += 1
                except Fault as fault:
                    report.faults[program.name] = str(fault)
                except DoesNotLink:
                    break
        for file, run in run_all(list(link_tests)).items():
            if run.result != "pass":
                report, name = link_tests[file]
                report.faults[name] = " ".join(run.log.split())[:300]
    for target, report in reports.items():
        report.print(target)
    return reports
