#!/usr/bin/env python3
"""A sample of `./dev conformance compile`."""

import tempfile
import unittest
from pathlib import Path

from tools.conformance.compile import CompileTest, check_compiles, find_compile_tests, find_fault
from tools.conformance.shader_test import find_piglit


class CompileVerdictsTest(unittest.TestCase):
    def test_only_the_known_misses_are_wrong(self) -> None:
        piglit = find_piglit()
        self.assertTrue(check_compiles(piglit, list(find_compile_tests(piglit, ["tests"]))[::3]))

    def test_a_file_without_main_is_not_invalid_for_that(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "a.frag")
            for source, is_valid in (("float f;", True), ("float f = true;", False)):
                file.write_text(source)
                self.assertIsNone(find_fault(CompileTest(file, not is_valid, is_linked=False)))
                self.assertIsNotNone(find_fault(CompileTest(file, is_valid, is_linked=False)))


if __name__ == "__main__":
    unittest.main()
