#!/usr/bin/env python3
"""gfx1030 code is what LLVM assembles from its listing, and gives lavapipe's results."""

import unittest
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from tools.assemble.corpus import FAULTS, check
from tools.corpus.golden import golden_programs
from tools.corpus.programs import Program, find_lone_stages, find_programs
from tools.corpus.worker import Worker
from tools.render.verdicts import compare_all, generated_programs

FEATURES = Path("tools/emulator/programs")
EXAMPLES = Path("examples/programs.json")
GENERATED_COUNT = 60
KERNEL_COUNT = 25


class ProgramsTest(unittest.TestCase):
    def assemble(self, programs: Iterable[Program], *options: str) -> Counter[str]:
        kinds: Counter[str] = Counter()
        for program in programs:
            outcome = check(Path("cli/glsl-link"), program, list(options))
            self.assertNotIn(outcome.kind, FAULTS, f"{program.name}: {outcome.detail}")
            kinds[outcome.kind] += 1
        return kinds

    def emulate(self, programs: Iterable[Program], *flags: str) -> Counter[str]:
        with Worker(["tools/emulator/worker", *flags]) as worker:
            return compare_all(programs, worker, [], verbose=False).outcomes

    def test_listings_of_every_feature(self) -> None:
        programs = find_programs(FEATURES) + find_programs(EXAMPLES)
        programs += find_lone_stages(FEATURES, "*.comp")
        for options in (["-O0"], ["--vgpr-limit=16", "--sgpr-limit=40"]):
            self.assertEqual(self.assemble(programs, *options), {"assembled": len(programs)})

    def test_listings_of_golden_programs(self) -> None:
        kinds = self.assemble(golden_programs("reports/"))
        self.assertGreater(kinds["assembled"], kinds.total() / 2)

    def test_results_of_every_feature(self) -> None:
        programs = find_programs(FEATURES)
        self.assertEqual(self.emulate(programs, "--strict"), {"same": len(programs)})

    def test_results_of_examples(self) -> None:
        programs = find_programs(EXAMPLES)
        self.assertEqual(self.emulate(programs), {"same": len(programs)})

    def test_results_of_generated_programs(self) -> None:
        outcomes = self.emulate(generated_programs(range(GENERATED_COUNT)), "--strict")
        self.assertLessEqual(outcomes.keys(), {"same", "blank", "unrunnable"})
        self.assertGreater(outcomes["same"], 0.75 * GENERATED_COUNT)

    def test_results_of_generated_kernels(self) -> None:
        outcomes = self.emulate(generated_programs(range(KERNEL_COUNT), ["kernel"]), "--strict")
        self.assertLessEqual(outcomes.keys(), {"same", "blank"})
        self.assertGreater(outcomes["same"], 0.75 * KERNEL_COUNT)


if __name__ == "__main__":
    unittest.main()
