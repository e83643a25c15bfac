"""Emits a corpus as GLSL, ESSL, HLSL and MSL, and checks the text.

GLSL and ESSL must link on Mesa. HLSL must compile with glslang, and with --render must draw what
the sources draw. The two stages' structs must agree in HLSL and MSL. Options that are not listed
here go to glsl-link.
"""

import argparse
import sys
from pathlib import Path

from tools.corpus.golden import golden_programs
from tools.corpus.programs import add_selection_arguments, select
from tools.corpus.worker import build
from tools.targets.checks import check_targets
from tools.targets.hlsl import render_hlsl


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev targets", description=__doc__, allow_abbrev=False)
    what = parser.add_mutually_exclusive_group(required=True)
    what.add_argument("corpus", type=Path, nargs="?")
    what.add_argument("--golden", action="store_true", help="the cases in testdata/ that link")
    add_selection_arguments(parser)
    parser.add_argument("--target", default="glsl330,essl300,hlsl50,msl21", metavar="LIST")
    parser.add_argument("--render", action="store_true", help="only draw hlsl50, on lavapipe")
    parser.add_argument("--worker", type=Path, help="by default, //tools/targets:worker")
    arguments, options = parser.parse_known_args()
    programs = (
        golden_programs(arguments.only) if arguments.golden else select(arguments.corpus, arguments)
    )
    if arguments.render:
        tally = render_hlsl(programs, arguments.worker or build("//tools/targets:worker"), options)
        return int(tally.outcomes["differs"] + tally.outcomes["invalid"] > 0)
    reports = check_targets(programs, arguments.target.split(","), options)
    return int(any(report.faults for report in reports.values()))


if __name__ == "__main__":
    sys.exit(main())
