"""Links mutated, huge and pathological programs, which must not crash or hang it.

With `extremes`, options that are not listed here go to glsl-link.
"""

import argparse
import sys
from pathlib import Path

from tools.corpus.programs import default_command, find_programs
from tools.corpus.worker import Worker, build
from tools.stress.extremes import run_extremes
from tools.stress.mutants import load_originals, run_mutants

HANG_SECONDS = 20


def main() -> int:
    parser = argparse.ArgumentParser(prog="stress", description=__doc__, allow_abbrev=False)
    parser.add_argument("suite", choices=("mutants", "extremes"))
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="for the programs at fault")
    parser.add_argument("--only", default="", metavar="TEXT", help="extremes whose name has TEXT")
    parser.add_argument("--count", type=int, default=100_000, help="of mutants")
    parser.add_argument("--seed", type=int, default=0, help="of the first mutant")
    parser.add_argument("--corpus", type=Path, action="append", default=[], help="more to mutate")
    parser.add_argument("--sanitize", action="store_true", help="link mutants under sanitizers")
    parser.add_argument("--worker", type=Path, help="the suite's worker, if it is built already")
    arguments, options = parser.parse_known_args()

    if arguments.suite == "extremes":
        command = [str(default_command().resolve()), *options]
        with Worker([arguments.worker or build("//tools/bench/drivers:launcher")]) as launcher:
            faults = run_extremes(launcher, command, arguments.only, arguments.keep)
        print(f"{faults} faults")
        return int(faults > 0)

    if options:
        parser.error(f"unrecognized arguments: {' '.join(options)}")
    originals = load_originals(it for corpus in arguments.corpus for it in find_programs(corpus))
    seeds = range(arguments.seed, arguments.seed + arguments.count)
    flags = ["--config=sanitize"] * arguments.sanitize
    program = arguments.worker or build("//tools/stress:worker", *flags)
    with Worker([program], time_limit=HANG_SECONDS) as worker:
        outcomes = run_mutants(worker, seeds, originals, arguments.keep)
    print(", ".join(f"{count} {outcome}" for outcome, count in outcomes.most_common()))
    return int(bool(outcomes.keys() - {"linked", "refused"}))


if __name__ == "__main__":
    sys.exit(main())
