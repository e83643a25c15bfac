#!/usr/bin/env python3
"""A sample of `./dev stress mutants`."""

import unittest

from tools.corpus.worker import Worker
from tools.stress.mutants import generated_originals, mutant_trials
from tools.stress.trials import run_trials

COUNT = 500


class MutantsTest(unittest.TestCase):
    def test_each_is_linked_or_refused(self) -> None:
        with Worker(["tools/stress/worker"]) as worker:
            outcomes = run_trials(worker, mutant_trials(range(COUNT), generated_originals()))
        self.assertEqual(outcomes.keys(), {"linked", "refused"})
        self.assertGreater(outcomes["linked"], COUNT / 10)


if __name__ == "__main__":
    unittest.main()
