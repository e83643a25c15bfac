"""Compares glsl-link's verdicts with those that piglit's link tests expect."""

import re
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path

from tools.conformance.known_misses import check_misses, read_table
from tools.conformance.shader_test import (
    COMPILE_ERROR,
    LINK_ERROR,
    ShaderTest,
    parse,
    run_glsl_link,
)

# glsl-link refuses these by name, so their tests say nothing of its link rules.
REFUSED_EXTENSIONS = {
    "GL_ARB_bindless_texture",
    "GL_ARB_compute_variable_group_size",
    "GL_ARB_geometry_shader4",
    "GL_ARB_shader_subroutine",
}


@dataclass
class LinkTest:
    name: str  # Relative to piglit's folder.
    test: ShaderTest

    @property
    def must_fail(self) -> bool:
        return "link error" in self.test.commands

    @property
    def has_verdict(self) -> bool:
        """Whether linking is what it tests, not only a step on the way to a picture."""
        if REFUSED_EXTENSIONS.intersection(self.test.requirements):
            return False
        return self.must_fail or "/linker/" in self.name or self.test.commands == ["link success"]


def find_link_tests(piglit: Path) -> Iterator[LinkTest]:
    # The other generated tests, tens of thousands of them, all draw.
    paths = [*piglit.glob("tests/spec/**/*.shader_test")]
    paths += piglit.glob("generated_tests/spec/*/linker/**/*.shader_test")
    for path in sorted(paths):
        if "/linker/" in str(path) or b"\nlink " in path.read_bytes():
            test = LinkTest(str(path.relative_to(piglit)), parse(path))
            if test.has_verdict:
                yield test


class Judge:
    def __init__(self) -> None:
        self.expected_errors = read_table("expected_errors.txt")

    def find_fault(self, test: LinkTest) -> str | None:
        with tempfile.TemporaryDirectory() as folder:
            results = [run_glsl_link(each) for each in test.test.write_programs(Path(folder))]
            text = "".join(result.stderr for result in results).replace(f"{folder}/", "")
        status = max((result.returncode for result in results), key=abs)
        errors = [line for line in text.splitlines() if re.search(r"^\S+ error: ", line)]
        if status not in (0, COMPILE_ERROR, LINK_ERROR):
            return f"exits with {status}: {text.strip()}"
        if not test.must_fail:
            return f"refused: {errors[0]}" if status != 0 else None
        if status == 0:
            return "accepted"
        return self.find_wrong_reason(test, status, errors)

    def find_wrong_reason(self, test: LinkTest, status: int, errors: list[str]) -> str | None:
        """An invalid program counts only if it fails for the rule under test."""
        stem = test.name.removesuffix(".shader_test")
        for pattern, expected in self.expected_errors:
            if fnmatch(stem, f"*/{pattern}"):
                # A gap in the compiler would hide whatever the link has to say.
                quantifier = all if status == COMPILE_ERROR else any
                matches = quantifier(re.search(expected, error) for error in errors)
                return None if errors and matches else f"not for '{expected}': {errors[:1]}"
        return f"expected_errors.txt names no rule for it: {errors[:1]}"


def check_links(tests: list[LinkTest]) -> bool:
    judge = Judge()
    return check_misses("link", {test.name: judge.find_fault(test) for test in tests})
