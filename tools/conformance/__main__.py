"""Runs the tests of Debian's piglit package.

`link` compares link verdicts. It fails on a miss that known_misses.txt does not list, and on a
listed one that has come right.
"""

import argparse
import sys
from pathlib import Path

from tools.conformance.shader_test import find_piglit, parse
from tools.conformance.verdicts import LinkTest, check_verdicts, find_link_tests


def read_list(path: Path) -> list[str]:
    rows = (line.split("\t")[0] for line in path.read_text(encoding="utf-8").splitlines())
    return [name for name in rows if name.endswith(".shader_test")]


def run_link(piglit: Path, arguments: argparse.Namespace) -> bool:
    if arguments.list:
        tests = [LinkTest(name, parse(piglit / name)) for name in read_list(arguments.list)]
    else:
        tests = list(find_link_tests(piglit))
    return check_verdicts([test for test in tests if arguments.only in test.name])


SUITES = {"link": run_link}


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev conformance", description=__doc__)
    parser.add_argument("suite", nargs="?", choices=SUITES, help="by default, all of them")
    parser.add_argument("--list", type=Path, help="run the tests in this table's first column")
    parser.add_argument("--only", default="", help="run the tests whose paths contain this")
    arguments = parser.parse_args()
    if arguments.list and not arguments.suite:
        parser.error("--list needs a suite")
    piglit = find_piglit()
    names = [arguments.suite] if arguments.suite else list(SUITES)
    passed = [SUITES[name](piglit, arguments) for name in names]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
