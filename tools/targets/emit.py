"""Runs glsl-link for one source target."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tools.conformance.shader_test import run_glsl_link
from tools.corpus.programs import STAGES, Program

TARGET_REFUSES = 4


class Fault(Exception):
    """The output is wrong."""


class Refusal(Exception):
    """The target cannot express the program."""


class DoesNotLink(Exception):
    pass


@dataclass
class Emitted:
    target: str
    stages: dict[str, str]  # By suffix, in pipeline order.
    prefix: Path

    def reflection(self) -> dict[str, Any]:
        """Needs `json` among the further targets."""
        return dict(json.loads(self.prefix.with_suffix(".json").read_bytes()))


def emit(program: Program, targets: list[str], options: list[str], folder: Path) -> Emitted:
    """Gives the stages of the first of `targets`."""
    arguments = ["--target-env=vulkan1.2", *program.arguments(), *options, "-w"]
    link = run_glsl_link([*arguments, f"--target={','.join(targets)}", "-o", str(folder / "p")])
    message = re.search(r"error: (.*)", link.stderr)
    if link.returncode != 0 and (not message or link.returncode < 0 or "[internal]" in message[1]):
        raise Fault(f"exit status {link.returncode}: {link.stderr[:200]}")
    if message:
        raise (Refusal if link.returncode == TARGET_REFUSES else DoesNotLink)(message[1])
    stages = {
        stage: file.read_text()
        for stage in STAGES
        for file in folder.glob(f"p.{targets[0]}.{stage}*")
    }
    return Emitted(targets[0], stages, folder / "p")
