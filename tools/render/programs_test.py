#!/usr/bin/env python3
"""Golden, example and generated programs draw the same at every level as their reference does."""

import unittest
from collections.abc import Iterable
from pathlib import Path

from tools.corpus.golden import golden_programs
from tools.corpus.programs import Program, find_programs
from tools.corpus.worker import Worker
from tools.render.verdicts import Tally, compare_all, generated_programs

GENERATED_COUNT = 200


class ProgramsTest(unittest.TestCase):
    def compare(self, programs: Iterable[Program], *flags: str) -> Tally:
        with Worker(["tools/render/worker", *flags]) as worker:
            tally = compare_all(programs, worker, [], verbose=False)
        print(tally)
        self.assertLessEqual(tally.outcomes.keys(), {"same", "blank", "unrunnable"})
        return tally

    def test_examples(self) -> None:
        programs = find_programs(Path("examples/programs.json"))
        self.assertEqual(self.compare(programs).references, {"glslang": len(programs)})

    def test_golden_programs(self) -> None:
        tally = self.compare(golden_programs("reports/"))
        self.assertGreater(tally.outcomes["same"], tally.outcomes.total() / 3)

    def test_generated_programs(self) -> None:
        tally = self.compare(generated_programs(range(GENERATED_COUNT)), "--strict")
        independent = tally.references["glslang"] + tally.references["OpenGL"]
        self.assertGreater(independent, 0.8 * GENERATED_COUNT)


if __name__ == "__main__":
    unittest.main()
