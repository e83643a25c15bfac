#!/usr/bin/env python3
"""All of `./dev conformance link`, which is quick."""

import unittest

from tools.conformance.link import Judge, LinkTest, check_links, find_link_tests
from tools.conformance.shader_test import Section, ShaderTest, find_piglit


def invalid_program(name: str, vertex_source: str) -> LinkTest:
    sections = [Section("vertex shader", vertex_source), Section("test", "link error")]
    return LinkTest(f"linker/{name}.shader_test", ShaderTest(sections))


class LinkVerdictsTest(unittest.TestCase):
    def test_only_the_known_misses_are_wrong(self) -> None:
        self.assertTrue(check_links(list(find_link_tests(find_piglit()))))

    def test_an_error_counts_only_for_the_rule_under_test(self) -> None:
        name = "gl_Position-not-written-check"
        judge = Judge()
        self.assertIsNone(judge.find_fault(invalid_program(name, "void main() {}")))
        for source in ("void main() { gl_Position = gl_Vertex; }", "void other() {}", "void main("):
            self.assertIsNotNone(judge.find_fault(invalid_program(name, source)), source)


if __name__ == "__main__":
    unittest.main()
