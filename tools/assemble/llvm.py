"""Holds a gfx1030 listing and its ELF against LLVM's tools."""

import subprocess
from pathlib import Path

ASSEMBLER = (
    "llvm-mc-22",
    "-triple=amdgcn--amdpal",
    "-mcpu=gfx1030",
    "-mattr=+wavefrontsize64",
    "-filetype=obj",
)


def text_section(elf: Path) -> bytes:
    command = ["llvm-objcopy-22", "--dump-section=.text=-", str(elf), "/dev/null"]
    return subprocess.run(command, check=True, capture_output=True).stdout


def find_disagreement(prefix: Path) -> str | None:
    """Says how PREFIX.gfx1030.s, once assembled, differs from the code in PREFIX.gfx1030.elf."""
    assembled = Path(f"{prefix}.llvm.o")
    command = [*ASSEMBLER, f"{prefix}.gfx1030.s", "-o", str(assembled)]
    run = subprocess.run(command, check=False, capture_output=True, text=True, errors="replace")
    if run.returncode != 0 or run.stderr:
        return "\n".join(run.stderr.splitlines()[:3])
    ours, theirs = text_section(Path(f"{prefix}.gfx1030.elf")), text_section(assembled)
    if ours == theirs:
        return None
    at = next((at for at in range(0, len(ours), 4) if ours[at : at + 4] != theirs[at : at + 4]), 0)
    return f"byte {at:#x} is {ours[at : at + 8].hex()}, and LLVM has {theirs[at : at + 8].hex()}"
