"""Links every program of a corpus, validates the SPIR-V and totals its figures.

Options that are not listed here go to glsl-link.
"""

import argparse
import csv
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from tools.bench.peers import (
    LARGE_PROGRAM_INSTRUCTIONS,
    Peers,
    add_peers_argument,
    peer_instructions,
)
from tools.corpus.programs import Program, add_selection_arguments, default_command, select
from tools.corpus.spirv import Module, complaint_about

TIME_LIMIT_SECONDS = 120
MESA_TABLE = "mesa.tsv"


class Failure(Exception):
    pass


@dataclass
class Figures:
    instructions: int
    slots: int = 0
    components: int = 0
    outputs_are_inputs: bool | None = None  # Known for a vertex and fragment pair.


def run(what: str, command: list[str]) -> None:
    try:
        result = subprocess.run(
            command,
            capture_output=True,
            check=False,
            errors="replace",
            timeout=TIME_LIMIT_SECONDS,
        )
    except subprocess.TimeoutExpired as error:
        raise Failure(f"{what} hangs") from error
    if result.returncode != 0:
        lines = (result.stderr + result.stdout).splitlines() or [""]
        message = next((line for line in lines if "error" in line), lines[0])
        ending = "CRASHES with signal" if result.returncode < 0 else "exits"
        raise Failure(f"{what} {ending} {abs(result.returncode)}: {message}")


def validate(file: Path, environment: str) -> None:
    if (complaint := complaint_about(file, environment)) is not None:
        raise Failure(f"spirv-val refuses {file.name}: {complaint}")


def stock_glslang_is_valid(program: Program, environment: str, scratch: Path) -> bool:
    output = scratch / "stock.spv"
    options = ["-V", "--target-env", environment, "-o", str(output)]
    try:
        run("glslang", ["glslangValidator", *options, *map(str, program.files)])
        validate(output, environment)
    except Failure:
        return False
    return True


def link(program: Program, command: list[str], environment: str, folder: Path) -> Figures:
    run("glsl-link", [command[0], *program.arguments(), *command[1:], "-o", str(folder / "p")])
    files = sorted(folder.glob("p.*.spv"))
    if not files:
        raise Failure("glsl-link wrote no SPIR-V")
    for file in files:
        validate(file, environment)
    modules = {file.suffixes[0][1:]: Module(file) for file in files}
    figures = Figures(sum(module.body_instructions for module in modules.values()))
    if "frag" in modules:
        inputs = modules["frag"].inputs()
        figures.slots = len({location for location, _ in inputs})
        figures.components = len(inputs)
    if modules.keys() == {"vert", "frag"}:
        read = modules["frag"].inputs(only_read=True)
        figures.outputs_are_inputs = modules["vert"].outputs() == read
    return figures


def report_ratio(what: str, peer: str, pairs: dict[str, tuple[int, int]], worst: int) -> None:
    if not pairs:
        return
    ours, theirs = (sum(column) for column in zip(*pairs.values(), strict=True))
    ratio = ours / max(theirs, 1)
    print(f"{what}: {ours} against {theirs} for {peer} in {len(pairs)} programs, {ratio:.3f}x")
    for name in sorted(pairs, key=lambda name: pairs[name][1] - pairs[name][0])[:worst]:
        print(f"  {name}: {pairs[name][0]} against {pairs[name][1]}")


def report_interfaces(linked: dict[str, Figures], corpus: Path, worst: int) -> None:
    pairs = [name for name, figures in linked.items() if figures.outputs_are_inputs is not None]
    loose = [name for name in pairs if not linked[name].outputs_are_inputs]
    print(f"outputs are exactly the inputs read: {len(pairs) - len(loose)} of {len(pairs)} pairs")
    for name in loose[:worst]:
        print(f"  not in {name}")
    for unit in ("slots", "components"):
        ours = {name: getattr(figures, unit) for name, figures in linked.items()}
        print(f"fragment input {unit}: {sum(ours.values())}")
        if (corpus / MESA_TABLE).exists():
            rows = csv.DictReader((corpus / MESA_TABLE).read_text().splitlines(), delimiter="\t")
            mesa = {row["program"]: int(row[f"mesa_{unit}"]) for row in rows}
            both = {name: (ours[name], mesa[name]) for name in ours if name in mesa}
            report_ratio(unit, "Mesa", both, worst)


def report_instructions(linked: dict[Program, Figures], peers: Peers, worst: int) -> None:
    pairs, large = {}, {}
    with peers.khronos() as khronos:
        for program, figures in linked.items():
            if theirs := peer_instructions(khronos, program, "-O1"):
                pairs[program.name] = (figures.instructions, theirs)
                if (peer_instructions(khronos, program, "-O0") or 0) >= LARGE_PROGRAM_INSTRUCTIONS:
                    large[program.name] = pairs[program.name]
    report_ratio("instructions", "spirv-opt", pairs, worst)
    report_ratio("instructions in large programs", "spirv-opt", large, 0)


def parse_arguments() -> tuple[argparse.Namespace, list[str]]:
    parser = argparse.ArgumentParser(prog="corpus", description=__doc__, allow_abbrev=False)
    parser.add_argument("corpus", type=Path)
    add_selection_arguments(parser)
    parser.add_argument("--binary", type=Path, default=default_command())
    parser.add_argument("--target-env", default="vulkan1.2")
    parser.add_argument(
        "--if-stock-valid",
        action="store_true",
        help="leave out what glslangValidator does not compile to valid SPIR-V",
    )
    parser.add_argument(
        "--spirv-opt", action="store_true", help="compare instruction counts with spirv-opt's"
    )
    add_peers_argument(parser)
    parser.add_argument("--worst", type=int, default=5, metavar="N", help="list the N worst")
    return parser.parse_known_args()


def main() -> int:
    arguments, link_options = parse_arguments()
    environment = arguments.target_env
    command = [str(arguments.binary), f"--target-env={environment}", *link_options]
    linked: dict[Program, Figures] = {}
    failures = 0
    for program in select(arguments.corpus, arguments):
        with tempfile.TemporaryDirectory() as name:
            scratch = Path(name)
            if not arguments.if_stock_valid or stock_glslang_is_valid(
                program, environment, scratch
            ):
                try:
                    linked[program] = link(program, command, environment, scratch)
                except Failure as failure:
                    print(f"{program.name}: {failure}", flush=True)
                    failures += 1
    print(f"linked to valid SPIR-V: {len(linked)} of {len(linked) + failures} programs")
    report_interfaces({it.name: linked[it] for it in linked}, arguments.corpus, arguments.worst)
    print(f"instructions in function bodies: {sum(f.instructions for f in linked.values())}")
    if arguments.spirv_opt:
        report_instructions(linked, Peers(arguments.peers), arguments.worst)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
