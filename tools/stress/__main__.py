"""Links mutated, huge and real programs, which must not crash or hang it.

Options that are not listed here go to glsl-link.
"""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path

from tools.corpus.programs import default_command, find_programs
from tools.corpus.worker import Worker, build
from tools.stress.extremes import run_extremes
from tools.stress.mutants import load_originals, mutant_trials
from tools.stress.originals import corpus_trials, piglit_trials
from tools.stress.trials import GOOD_OUTCOMES, Trial, run_trials

HANG_SECONDS = 60


def find_trials(arguments: argparse.Namespace) -> Iterator[Trial]:
    programs = [program for corpus in arguments.corpus for program in find_programs(corpus)]
    if arguments.suite == "piglit":
        return piglit_trials(arguments.only, arguments.every)
    if arguments.suite == "corpus":
        return corpus_trials(it for it in programs[:: arguments.every] if arguments.only in it.name)
    seeds = range(arguments.seed, arguments.seed + arguments.count)
    return mutant_trials(seeds, load_originals(programs))


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev stress", description=__doc__, allow_abbrev=False)
    parser.add_argument("suite", choices=("mutants", "extremes", "piglit", "corpus"))
    parser.add_argument(
        "--corpus", type=Path, action="append", default=[], help="to link or mutate"
    )
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="for the programs at fault")
    parser.add_argument("--only", default="", metavar="TEXT", help="programs whose name has TEXT")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="one real program in N")
    parser.add_argument("--count", type=int, default=100_000, help="of mutants")
    parser.add_argument("--seed", type=int, default=0, help="of the first mutant")
    parser.add_argument("--sanitize", action="store_true", help="under ASan and UBSan")
    parser.add_argument("--worker", type=Path, help="the suite's worker, if it is built already")
    arguments, options = parser.parse_known_args()

    if arguments.suite == "extremes":
        if arguments.sanitize:
            parser.error("the limits on time and memory do not hold under --sanitize")
        command = [str(default_command().resolve()), *options]
        with Worker([arguments.worker or build("//tools/bench/drivers:launcher")]) as launcher:
            faults = run_extremes(launcher, command, arguments.only, arguments.keep)
        print(f"{faults} faults")
        return int(faults > 0)

    flags = ["--config=sanitize"] * arguments.sanitize
    program = arguments.worker or build("//tools/stress:worker", *flags)
    with Worker([program], time_limit=HANG_SECONDS) as worker:
        outcomes = run_trials(worker, find_trials(arguments), options, arguments.keep)
    if not outcomes:
        parser.error("found no programs")
    print(", ".join(f"{count} {outcome}" for outcome, count in outcomes.most_common()))
    return int(not outcomes.keys() <= GOOD_OUTCOMES)


if __name__ == "__main__":
    sys.exit(main())
