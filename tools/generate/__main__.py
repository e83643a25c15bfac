"""Writes seeded random programs to a folder, as a corpus with a manifest."""

import argparse
from pathlib import Path

from tools.generate.random_program import PIPELINES, make_program, write_corpus


def main() -> None:
    parser = argparse.ArgumentParser(prog="generate", description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--count", type=int, default=1)
    parser.add_argument("--seed", type=int, default=0, help="of the first program")
    parser.add_argument(
        "--pipeline", action="append", choices=PIPELINES, help="by default, all but kernel"
    )
    arguments = parser.parse_args()
    seeds = range(arguments.seed, arguments.seed + arguments.count)
    write_corpus(arguments.folder, [make_program(seed, arguments.pipeline) for seed in seeds])


if __name__ == "__main__":
    main()
