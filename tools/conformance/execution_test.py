#!/usr/bin/env python3
"""A sample of piglit's drawing tests passes with our GLSL, and a planted fault does not."""

import unittest

from tools.conformance.execution import check_execution, find_execution_tests
from tools.conformance.shader_test import find_piglit


class ExecutionTest(unittest.TestCase):
    def test_a_sample_draws_the_right_pixels(self) -> None:
        piglit = find_piglit()
        names = list(find_execution_tests(piglit, every=20))
        self.assertTrue(check_execution(piglit, names, ["--validate-ir"]))

    def test_a_wrong_picture_fails(self) -> None:
        names = ["tests/spec/glsl-1.10/execution/samplers/glsl-fs-shadow2D-01.shader_test"]
        self.assertTrue(check_execution(find_piglit(), names, []))
        self.assertFalse(check_execution(find_piglit(), names, ["--clip=vulkan"]))


if __name__ == "__main__":
    unittest.main()
