"""Runs libFuzzer on the parsers; corpora and findings go to out/fuzz."""

import argparse
import os
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TARGETS = sorted(path.stem for path in Path(__file__).parent.glob("*.cc"))
LIMITS = '{"version": 1, "profile": "webgl2", "limits": {"MaxLights": 2}, "extensions": ["a"]}'
CACHE_ENTRY_HEADER_BYTES = 32


def write_seeds(folder: Path) -> None:
    """Makes each target's first inputs from the examples."""
    for target in TARGETS:
        (folder / target).mkdir(parents=True, exist_ok=True)
    manifest = ROOT / "examples/programs.json"
    (folder / "json_files/manifest").write_bytes(manifest.read_bytes())
    (folder / "json_files/limits").write_text(LIMITS)
    link = [os.environ["GLSL_LINK"], "--batch", str(manifest), "--layout=json_files/layout"]
    for level in "01":
        outputs = [f"-O{level}", "-o", f"spirv/{level}", "--cache=cache"]
        subprocess.check_output([*link, *outputs], cwd=folder)
    for entry in (folder / "cache").glob("*/*"):
        (folder / "cache_entry" / entry.name).write_bytes(
            entry.read_bytes()[CACHE_ENTRY_HEADER_BYTES:]
        )
    dump = subprocess.check_output([*link, "--dump-ir"], cwd=folder, text=True)
    for index, module in enumerate(sorted(set(re.split(r"(?m)^; after .*\n", dump)))):
        (folder / "ir_text" / str(index)).write_text(module)


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev fuzz", description=__doc__)
    parser.add_argument("--only", choices=TARGETS, action="append", help="by default, all")
    parser.add_argument("--seconds", type=int, default=600, help="for each target")
    arguments = parser.parse_args()
    folder = ROOT / "out/fuzz"
    write_seeds(folder)
    status = 0
    for target in arguments.only or TARGETS:
        run = ["bazel", "run", "--config=fuzz", f"//tools/fuzz:{target}", "--", folder / target]
        flags = [f"-max_total_time={arguments.seconds}", f"-artifact_prefix={folder}/{target}-"]
        status |= subprocess.call([*map(str, run), *flags], cwd=ROOT, stdin=subprocess.DEVNULL)
    return status


if __name__ == "__main__":
    sys.exit(main())
