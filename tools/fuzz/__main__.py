"""Runs libFuzzer on the parsers; corpora and findings go to out/fuzz."""

import argparse
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tools.corpus.golden import golden_programs
from tools.corpus.programs import ROOT, default_command
from tools.corpus.worker import build

TARGETS = sorted(path.stem for path in Path(__file__).parent.glob("*.cc"))
LIMITS = '{"version": 1, "profile": "webgl2", "limits": {"MaxLights": 2}, "extensions": ["GL_a"]}'
CACHE_ENTRY_HEADER_BYTES = 32
HANG_SECONDS = 30
# A second change mostly spoils SPIR-V that the first has left valid.
FLAGS = {"spirv": ["-mutate_depth=1", "-max_len=8192"]}


def write_seeds(folder: Path) -> None:
    """Makes each target's first inputs from the examples and the golden cases."""
    for target in TARGETS:
        (folder / target).mkdir(parents=True, exist_ok=True)
    command = default_command().resolve()
    manifest = ROOT / "examples/programs.json"
    (folder / "json_files/manifest").write_bytes(manifest.read_bytes())
    (folder / "json_files/limits").write_text(LIMITS)
    batch = [f"--batch={manifest}", "--layout=json_files/layout", "--cache=cache", "-oexamples"]
    subprocess.run([command, *batch], cwd=folder, capture_output=True, check=True)
    for entry in (folder / "cache").glob("*/*"):
        body = entry.read_bytes()[CACHE_ENTRY_HEADER_BYTES:]
        (folder / "cache_entry" / entry.name).write_bytes(body)
    for number, program in enumerate(golden_programs()):
        options = [f"-O{number % 2}", "--dump-ir", f"-ospirv/{number}", *program.arguments()]
        dump = subprocess.run([command, *options], cwd=folder, capture_output=True, check=False)
        last_module = re.split(rb"(?m)^; after .*\n", dump.stdout)[-1]
        (folder / "ir_text" / str(number)).write_bytes(last_module)


def fuzz(program: Path, folder: Path, seconds: int) -> bool:
    """Returns whether it found nothing."""
    name = program.name
    limits = [f"-max_total_time={seconds}", f"-timeout={HANG_SECONDS}", *FLAGS.get(name, [])]
    log = folder / f"{name}.log"
    with log.open("wb") as output:
        command = [str(program), name, f"-artifact_prefix={name}-", *limits]
        status = subprocess.call(command, cwd=folder, stderr=output)
    last_line = log.read_text(errors="replace").splitlines()[-1]
    print(f"{name}: {last_line if status == 0 else f'FAULT, see {log}'}", flush=True)
    return status == 0


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev fuzz", description=__doc__)
    parser.add_argument("--only", choices=TARGETS, action="append", help="by default, all")
    parser.add_argument("--seconds", type=int, default=600, help="for each target")
    parser.add_argument("--jobs", type=int, default=1, help="targets to run at once")
    arguments = parser.parse_args()
    folder = ROOT / "out/fuzz"
    write_seeds(folder)
    programs = [build(f"//tools/fuzz:{it}", "--config=fuzz") for it in arguments.only or TARGETS]
    with ThreadPoolExecutor(arguments.jobs) as pool:
        passed = list(pool.map(lambda it: fuzz(it, folder, arguments.seconds), programs))
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
