"""Compares glsl-link's verdicts with those that piglit's tests of single files expect."""

import functools
import json
import re
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from tools.conformance.known_misses import check_misses
from tools.conformance.shader_test import COMPILE_ERROR, LINK_ERROR, SUFFIXES, run_glsl_link

# These only say that the file is not a whole program.
INCOMPLETE = {"main-missing", "function-undefined", "stage-qualifier-missing", "position-unwritten"}


@dataclass(frozen=True)
class CompileTest:
    file: Path
    must_fail: bool
    is_linked: bool  # Whether the verdict is the link's.


@functools.cache
def is_offered(extension: str) -> bool:
    with tempfile.NamedTemporaryFile("w", suffix=".frag") as file:
        for version in ("460", "320 es"):
            Path(file.name).write_text(f"#version {version}\n#extension {extension} : require\n")
            if run_glsl_link(["--dialect=opengl", "--syntax-only", file.name]).returncode == 0:
                return True
    return False


def read_test(file: Path) -> CompileTest | None:
    """Nothing for a file that is no test, or is one for a device with other extensions."""
    text = file.read_text(encoding="latin-1")
    config = dict(re.findall(r"(expect_result|check_link|require_extensions) *:(.*)", text))
    needs = config.get("require_extensions", "").split()
    if "expect_result" not in config or any(
        is_offered(need.removeprefix("!")) == need.startswith("!") for need in needs
    ):
        return None
    if file.suffix in (".tesc", ".tese") and "#version 140" in text:
        return None  # ARB_tessellation_shader needs GLSL 1.50.
    return CompileTest(
        file, "fail" in config["expect_result"], "true" in config.get("check_link", "")
    )


def find_compile_tests(piglit: Path, folders: Iterable[str]) -> Iterator[str]:
    for folder in folders:
        for file in sorted((piglit / folder).rglob("*.*")):
            if file.suffix[1:] in SUFFIXES.values():
                yield str(file.relative_to(piglit))


def find_fault(test: CompileTest) -> str | None:
    """The link reports some faults that a driver's compiler does, so it runs too."""
    options = ["--dialect=opengl", "--separable", "-O0", "-w", "--diagnostics-format=json"]
    result = run_glsl_link([*options, str(test.file)])
    if result.returncode not in (0, COMPILE_ERROR, LINK_ERROR) or '"internal"' in result.stderr:
        return f"exits with {result.returncode}: {result.stderr.strip()}"
    errors = [json.loads(line) for line in result.stderr.splitlines()]
    if not test.is_linked:
        errors = [error for error in errors if error["rule"] not in INCOMPLETE]
    if test.must_fail:
        return None if errors else "accepted"
    if errors and (result.returncode == COMPILE_ERROR or test.is_linked):
        return f"refused: line {errors[0]['line']}: {errors[0]['message']}"
    return None


def check_compiles(piglit: Path, names: list[str]) -> bool:
    tests = {name: read_test(piglit / name) for name in names}
    return check_misses("compile", {name: find_fault(test) for name, test in tests.items() if test})
