"""Renders a corpus, or generated programs, before and after the link, and compares.

Options that are not listed here go to the link.
"""

import argparse
import shlex
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

from tools.bench.peers import mesa_in
from tools.corpus.golden import golden_programs
from tools.corpus.programs import Program, add_selection_arguments, select
from tools.corpus.worker import Worker, build
from tools.generate.random_program import PIPELINES, make_program
from tools.render.reduce import reduce
from tools.render.stock_spirv import as_spirv
from tools.render.verdicts import FAULTS, compare_all, generated_programs


def parse_arguments() -> tuple[argparse.Namespace, list[str]]:
    parser = argparse.ArgumentParser(prog="render", description=__doc__, allow_abbrev=False)
    what = parser.add_mutually_exclusive_group(required=True)
    what.add_argument("corpus", type=Path, nargs="?")
    what.add_argument("--golden", action="store_true", help="the cases in testdata/ that link")
    what.add_argument("--generate", type=int, metavar="COUNT", help="no pixel of these may differ")
    what.add_argument(
        "--reduce", type=Path, metavar="FOLDER", help="shrink the program of --seed into FOLDER"
    )
    add_selection_arguments(parser)
    parser.add_argument("--seed", type=int, default=0, help="of the first generated program")
    parser.add_argument(
        "--pipeline", action="append", choices=PIPELINES, help="by default, all but kernel"
    )
    parser.add_argument(
        "--spirv", choices=("raw", "optimized"), help="link the corpus as glslang's SPIR-V"
    )
    parser.add_argument("--worker", type=shlex.split, help="a command that gives the verdicts")
    parser.add_argument(
        "--mesa", type=Path, metavar="FOLDER", help="a conda prefix whose Mesa is to be used"
    )
    parser.add_argument("--verbose", action="store_true", help="list the programs that pass too")
    return parser.parse_known_args()


def main(worker_target: str = "//tools/render:worker") -> int:
    arguments, options = parse_arguments()
    is_generated = arguments.corpus is None and not arguments.golden
    command = arguments.worker or [build(worker_target)]
    environment = mesa_in(arguments.mesa) if arguments.mesa else {}
    with Worker([*command, *["--strict"] * is_generated], environment) as worker:
        if arguments.reduce:
            with tempfile.TemporaryDirectory() as scratch:
                whole = make_program(arguments.seed, arguments.pipeline)
                program = reduce(whole, worker, Path(scratch)).write(arguments.reduce)
            print(shlex.join(program.arguments()))
            programs: Iterable[Program] = [program]
        elif is_generated:
            seeds = range(arguments.seed, arguments.seed + arguments.generate)
            programs = generated_programs(seeds, arguments.pipeline)
        elif arguments.golden:
            programs = golden_programs(arguments.only)
        else:
            programs = select(arguments.corpus, arguments)
            if arguments.spirv:
                programs = as_spirv(programs, arguments.spirv == "optimized")
        tally = compare_all(programs, worker, options, arguments.verbose)
    print(tally)
    faults = (*FAULTS, "refused") if is_generated else FAULTS
    return int(any(tally.outcomes[fault] for fault in faults))


if __name__ == "__main__":
    sys.exit(main())
