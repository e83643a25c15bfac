"""Runs the tests of Debian's piglit package.

`compile` compares the verdicts on single files, and `link` those on programs. Each fails on a miss
that compile_misses.txt or link_misses.txt does not list, and on a listed one that has come right.

`execution` runs the tests that draw, with our GLSL in place of their shaders. It fails on a wrong
picture, and if more than one in twenty is refused. Options that it does not know go to glsl-link.
"""

import argparse
import sys
from pathlib import Path

from tools.conformance.compile import check_compiles, find_compile_tests
from tools.conformance.execution import check_execution, find_execution_tests
from tools.conformance.link import LinkTest, check_links, find_link_tests
from tools.conformance.shader_test import find_piglit, parse


def read_list(path: Path) -> list[str]:
    rows = (line.split("\t")[0] for line in path.read_text(encoding="utf-8").splitlines())
    return [name for name in rows if name.startswith(("tests/", "generated_tests/"))]


def run_compile(piglit: Path, arguments: argparse.Namespace) -> bool:
    if arguments.list:
        names = read_list(arguments.list)
    else:
        names = list(find_compile_tests(piglit, ["tests", "generated_tests"]))
    names = [name for name in names[:: arguments.every] if arguments.only in name]
    return check_compiles(piglit, names)


def run_link(piglit: Path, arguments: argparse.Namespace) -> bool:
    if arguments.list:
        tests = [LinkTest(name, parse(piglit / name)) for name in read_list(arguments.list)]
    else:
        tests = list(find_link_tests(piglit))
    return check_links([test for test in tests if arguments.only in test.name])


def run_execution(piglit: Path, arguments: argparse.Namespace) -> bool:
    if arguments.list:
        names = read_list(arguments.list)[:: arguments.every]
    else:
        names = list(find_execution_tests(piglit, arguments.every))
    names = [name for name in names if arguments.only in name]
    return check_execution(piglit, names, arguments.options)


SUITES = {"compile": run_compile, "link": run_link, "execution": run_execution}


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev conformance", description=__doc__)
    parser.add_argument("suite", nargs="?", choices=SUITES, help="by default, all of them")
    parser.add_argument("--list", type=Path, help="run the tests in this table's first column")
    parser.add_argument("--only", default="", help="run the tests whose paths contain this")
    parser.add_argument("--every", type=int, default=1, help="one compile or execution test in N")
    arguments, options = parser.parse_known_args()
    arguments.options = options
    if arguments.list and not arguments.suite:
        parser.error("--list needs a suite")
    piglit = find_piglit()
    names = [arguments.suite] if arguments.suite else list(SUITES)
    passed = [SUITES[name](piglit, arguments) for name in names]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
