"""Compiles programs for gfx1030, and checks each listing."""

import json
import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from tools.assemble.llvm import find_disagreement
from tools.corpus.programs import Program

TARGET_ERROR = 4


@dataclass
class Outcome:
    kind: str  # "assembled", "refused", "unlinked", or one of FAULTS.
    detail: str = ""
    stages: list[dict[str, Any]] = field(default_factory=list)


FAULTS = ("differs", "crashed")


def check(command: Path, program: Program, options: list[str]) -> Outcome:
    with tempfile.TemporaryDirectory() as folder:
        prefix = Path(folder) / "p"
        own = ["--target-env=vulkan1.2", "--target=gfx1030,json", "-S", "-w", "-o", str(prefix)]
        run = subprocess.run(
            [command, *own, *options, *program.arguments()],
            check=False,
            capture_output=True,
            text=True,
            errors="replace",
        )
        if run.returncode != 0:
            is_clean = 0 < run.returncode <= TARGET_ERROR and "[internal]" not in run.stderr
            kind = "refused" if run.returncode == TARGET_ERROR else "unlinked"
            return Outcome(kind if is_clean else "crashed", run.stderr.partition("\n")[0])
        if disagreement := find_disagreement(prefix):
            return Outcome("differs", disagreement)
        reflection = json.loads(Path(f"{prefix}.json").read_bytes())
        return Outcome("assembled", stages=reflection["targets"]["gfx1030"]["functions"])
