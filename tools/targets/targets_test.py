#!/usr/bin/env python3
"""The source targets' text for the examples and the golden programs passes every check."""

import itertools
import unittest
from collections.abc import Iterator
from pathlib import Path

from tools.corpus.golden import golden_programs
from tools.corpus.programs import Program, find_programs
from tools.targets.checks import check_targets
from tools.targets.hlsl import render_hlsl
from tools.targets.structs import hlsl_disagreement, msl_disagreement

TARGETS = ["glsl", "glsl120", "glsl330", "essl100", "essl300", "essl320", "hlsl50", "msl21"]
WORKER = Path("tools/targets/worker")


def examples() -> list[Program]:
    return find_programs(Path("examples/programs.json"))


def programs() -> Iterator[Program]:
    groups = ("testdata/reports/", "testdata/targets/")
    return itertools.chain(examples(), *map(golden_programs, groups))


class TargetsTest(unittest.TestCase):
    def test_text_links_or_compiles(self) -> None:
        for target, report in check_targets(programs(), TARGETS, []).items():
            with self.subTest(target):
                self.assertEqual(report.faults, {})
                self.assertGreater(report.emitted, 5)

    def test_hlsl_draws_what_the_sources_draw(self) -> None:
        tally = render_hlsl(examples(), WORKER, [])
        self.assertLessEqual(tally.outcomes.keys(), {"same", "refused"})
        self.assertGreater(tally.outcomes["same"], 0)

    def test_hlsl_that_we_reshape_draws_the_same(self) -> None:
        cases = ("targets/hlsl-images", "targets/hlsl-fxc-forms")
        tally = render_hlsl(itertools.chain(*map(golden_programs, cases)), WORKER, [])
        self.assertEqual(tally.outcomes, {"same": len(cases)})

    def test_a_hole_in_a_signature_is_found(self) -> None:
        both = "    float2 a : TEXCOORD0;\n    float2 b : TEXCOORD1;\n"
        vertex = f"struct SPIRV_Cross_Output\n{{\n{both}}};"
        self.assertIsNone(hlsl_disagreement(vertex, f"struct SPIRV_Cross_Input\n{{\n{both}}};"))
        hole = "struct SPIRV_Cross_Input\n{\n    float2 b : TEXCOORD1;\n};"
        self.assertIsNotNone(hlsl_disagreement(vertex, hole))

    def test_a_narrower_metal_input_is_found(self) -> None:
        vertex = "struct main0_out\n{\n    float4 a [[user(locn0)]];\n};"
        fragment = "struct main0_in\n{\n    float2 a [[user(locn0)]];\n};"
        self.assertIsNotNone(msl_disagreement(vertex, fragment))
        self.assertIsNone(msl_disagreement(vertex, fragment.replace("float2", "float4")))


if __name__ == "__main__":
    unittest.main()
