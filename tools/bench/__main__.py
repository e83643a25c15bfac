"""Times glsl-link beside its peers on corpora; docs/performance.md gives the method."""

import argparse
import sys
from pathlib import Path

from tools.bench import report
from tools.bench.peers import Peers, add_peers_argument
from tools.bench.rows import Bench, Corpus, Row
from tools.bench.scaling import measure_scaling
from tools.corpus.programs import ROOT, add_selection_arguments, default_command, select
from tools.corpus.worker import Worker, build

PARTS = ("cold", "batch", "warm", "phases", "scaling")
HALVES = {"held-out": {True}, "tuning": {False}, "both": {True, False}}


class Transcript:
    """Prints the figures as they come, and keeps them for the page."""

    def __init__(self) -> None:
        self.text = ""

    def say(self, text: str) -> None:
        print(text, flush=True)
        self.text += text + "\n"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="bench", description=__doc__)
    parser.add_argument("corpora", nargs="+", metavar="[NAME=]CORPUS")
    add_selection_arguments(parser)
    add_peers_argument(parser)
    parser.add_argument("--drivers", type=Path, metavar="FOLDER", help="if they are built already")
    parser.add_argument("--half", choices=HALVES, default="held-out")
    parser.add_argument("--part", action="append", choices=PARTS, help="by default, all")
    parser.add_argument("--slowest", action="store_true", help="name each row's worst programs")
    parser.add_argument("--write", action="store_true", help="rewrite docs/performance.md")
    arguments = parser.parse_args()
    if arguments.write and arguments.part:
        parser.error("the page needs every part")
    return arguments


def load_corpus(argument: str, arguments: argparse.Namespace, bench: Bench) -> Corpus:
    name, _, folder = argument.rpartition("=")
    halves = HALVES[arguments.half]
    programs = [it for it in select(Path(folder), arguments) if it.is_held_out() in halves]
    return Corpus(name or Path(folder).resolve().name, programs, bench)


def measure_rows(
    corpora: list[Corpus], parts: list[str], slowest: bool, out: Transcript
) -> list[Row]:
    rows: list[Row] = []
    for corpus in corpora:
        makers = {"cold": corpus.cold_rows, "batch": corpus.batch_rows, "warm": corpus.warm_rows}
        for row in (row for part, make in makers.items() if part in parts for row in make()):
            if not rows:
                out.say(f"\n## Against the peers\n\n{report.ROW_HEADING}")
            rows.append(row)
            out.say(report.row_line(row))
            for gain, name in row.slowest if slowest else ():
                print(f"    {gain:.1f}x {name}", file=sys.stderr)
    return rows


def main() -> None:
    arguments = parse_arguments()
    parts = arguments.part or list(PARTS)
    peers = Peers(arguments.peers)
    out = Transcript()
    library, launching = (
        arguments.drivers / name if arguments.drivers else build(f"//tools/bench/drivers:{name}")
        for name in ("library", "launcher")
    )
    with Worker([launching]) as launcher:
        bench = Bench(default_command().resolve(), library, launcher, peers)
        corpora = [load_corpus(argument, arguments, bench) for argument in arguments.corpora]
        out.say(f"Measured on {report.describe_machine()}, with `--half={arguments.half}`.")
        out.say(f"The peers are {peers.versions()}.")
        rows = measure_rows(corpora, parts, arguments.slowest, out)
        if "phases" in parts:
            phases = report.phase_table({corpus.name: corpus.phases() for corpus in corpora})
            out.say(f"\n## Time by phase\n\n{phases}")
        if "scaling" in parts:
            out.say(f"\n## Growth\n\n{report.SCALING_HEADING}")
            for points in measure_scaling(bench):
                out.say(report.scaling_lines(points))
    if arguments.write:
        report.rewrite_page(ROOT / "docs/performance.md", out.text, rows)


if __name__ == "__main__":
    main()
