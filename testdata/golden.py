#!/usr/bin/env python3
"""Runs the golden cases, or rewrites what they expect. testdata/README.md gives the format."""

import argparse
import difflib
import os
import re
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

TESTDATA = Path(__file__).parent
FILE_HEADER = re.compile(r"^-- (\S.*) --\n", re.MULTILINE)
COMMAND = re.compile(r"^\$ (.*)\n", re.MULTILINE)
# A pipe may hide a crash from the command's status, so the shell leaves a mark.
SHELL_PREAMBLE = """set -o pipefail
glsl-link() {
  "$GLSL_LINK" --validate-ir "$@"
  local status=$?
  ((status <= 4)) || touch "$crash_mark"
  return $status
}
crash_mark=$PWD/.crashed
"""
VERDICT_STATUSES = {"link: ok": {0}, "link: error": {2, 3}}


@dataclass
class Case:
    path: Path
    prose: str
    steps: list[tuple[str, str]]  # Each command, with what it prints.
    files: str

    @staticmethod
    def read(path: Path) -> "Case":
        text = path.read_text()
        header = FILE_HEADER.search(text)
        split = header.start() if header else len(text)
        prose, *rest = COMMAND.split(text[:split])
        return Case(path, prose, list(zip(rest[::2], rest[1::2], strict=True)), text[split:])

    def text(self, outputs: list[str]) -> str:
        steps = zip(self.steps, outputs, strict=True)
        transcript = "\n".join(f"$ {command}\n{output}" for (command, _), output in steps)
        return self.prose + transcript + ("\n" + self.files if self.files else "")

    def unpack(self, folder: Path) -> None:
        if self.path.name == "expect.txt":
            shutil.copytree(self.path.parent, folder, dirs_exist_ok=True)
        _, *rest = FILE_HEADER.split(self.files)
        for name, text in zip(rest[::2], rest[1::2], strict=True):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text)


def run(command: list[str], folder: Path) -> tuple[int, str]:
    process = subprocess.run(
        command,
        cwd=folder,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        timeout=120,
        check=False,
    )
    return process.returncode, process.stdout.decode(errors="backslashreplace")


def validate_new_modules(command: str, folder: Path, seen: set[bytes]) -> list[str]:
    """Gives spirv-val's complaints about the modules that `command` has written."""
    named = re.search(r"--target-env[= ](\S+)", command)
    environment = named[1].replace("opengl", "opengl4.5") if named else "vulkan1.0"
    faults = []
    for module in sorted(folder.rglob("*.spv")):
        if not module.is_file() or (words := module.read_bytes()) in seen:
            continue
        seen.add(words)
        if "glsl-link" in command:
            validator = ["spirv-val", "--scalar-block-layout", "--target-env", environment]
            status, output = run([*validator, str(module)], folder)
            if status != 0:
                faults.append(f"spirv-val refuses {module.relative_to(folder)}: {output}")
    return faults


def check(path: Path, update: bool) -> list[str]:
    """Runs one case and gives its faults. An update never hides a wrong verdict or a crash."""
    case = Case.read(path)
    if not case.steps:
        return ["the case has no command"]
    faults, outputs, statuses = [], [], []
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        case.unpack(folder)
        seen = {module.read_bytes() for module in folder.rglob("*.spv")}
        for command, _ in case.steps:
            status, output = run(["bash", "-c", SHELL_PREAMBLE + command], folder)
            if output and not output.endswith("\n"):
                output += "\n"
            statuses.append(status)
            outputs.append(output + (f"[exit {status}]\n" if status else ""))
            if not 0 <= status < 126 or "[internal]" in output or (folder / ".crashed").exists():
                faults.append(f"`{command}` broke down:\n{outputs[-1]}")
            faults += validate_new_modules(command, folder, seen)

    verdict = case.prose.partition("\n")[0]
    if verdict in VERDICT_STATUSES and statuses[0] not in VERDICT_STATUSES[verdict]:
        faults.append(f'the case says "{verdict}", but its first command gives:\n{outputs[0]}')
    if all(old.rstrip() == new.rstrip() for (_, old), new in zip(case.steps, outputs, strict=True)):
        return faults
    if not update:
        before, after = path.read_text().splitlines(), case.text(outputs).splitlines()
        faults.append("\n".join(difflib.unified_diff(before, after, "golden", "run", lineterm="")))
    elif not faults:
        path.write_text(case.text(outputs))
        print(f"updated {path}")
    return faults


def find_cases(filters: list[str]) -> list[Path]:
    paths = [*TESTDATA.glob("*/*.txt"), *TESTDATA.glob("*/*/expect.txt")]
    return sorted(path for path in paths if not filters or any(f in str(path) for f in filters))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--update", action="store_true", help="rewrite what the cases expect")
    parser.add_argument("filters", nargs="*", help="run the cases whose paths contain one of these")
    arguments = parser.parse_args()
    command = os.environ.get("GLSL_LINK", TESTDATA.parent / "bazel-bin/cli/glsl-link")
    os.environ.update(GLSL_LINK=os.path.abspath(command), LC_ALL="C")

    cases = find_cases(arguments.filters)
    failed = 0
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = pool.map(lambda path: check(path, arguments.update), cases)
        for path, faults in zip(cases, results, strict=True):
            if faults:
                failed += 1
                print(f"FAIL {path}", *faults, "", sep="\n")
    print(f"test cases: {len(cases)} | {len(cases) - failed} passed | {failed} failed")
    return 1 if failed or not cases else 0


if __name__ == "__main__":
    sys.exit(main())
