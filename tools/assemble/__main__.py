"""Compiles a corpus for gfx1030, and checks that LLVM assembles each listing to the same bytes.

Options that are not listed here go to the link.
"""

import argparse
import sys
from collections import Counter
from pathlib import Path

from tools.assemble.aco import compare_with_aco
from tools.assemble.corpus import FAULTS, check
from tools.bench.peers import Peers, add_peers_argument
from tools.corpus.programs import add_selection_arguments, default_command, select


def main() -> int:
    parser = argparse.ArgumentParser(prog="assemble", description=__doc__, allow_abbrev=False)
    parser.add_argument("corpus", type=Path)
    add_selection_arguments(parser)
    parser.add_argument("--aco", action="store_true", help="compare code size and waves with RADV")
    add_peers_argument(parser)
    arguments, options = parser.parse_known_args()
    outcomes = {}
    for program in select(arguments.corpus, arguments):
        outcome = outcomes[program] = check(default_command(), program, options)
        if outcome.detail:
            print(f"{program.name}: {outcome.kind}: {outcome.detail}", flush=True)
    kinds = Counter(outcome.kind for outcome in outcomes.values())
    print(", ".join(f"{count} {kind}" for kind, count in kinds.most_common()))
    if arguments.aco:
        print(compare_with_aco(outcomes, Peers(arguments.peers)))
    return int(any(kinds[fault] for fault in FAULTS))


if __name__ == "__main__":
    sys.exit(main())
