"""What a corpus is: a folder of programs, and the part of it that a run takes."""

import argparse
import itertools
import json
import os
import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

STAGES = ("vert", "tesc", "tese", "geom", "task", "mesh", "frag", "comp")
MANIFEST = "manifest.json"
ROOT = Path(__file__).resolve().parents[2]


@dataclass(frozen=True)
class Program:
    name: str
    files: tuple[Path, ...]
    options: tuple[str, ...] = ()

    def arguments(self) -> list[str]:
        return [*self.options, *map(str, self.files)]

    def is_held_out(self) -> bool:
        """Half of every corpus is for reporting, and is never looked at while tuning."""
        return zlib.crc32(self.name.encode()) % 2 == 1


def default_command() -> Path:
    return Path(os.environ.get("GLSL_LINK", ROOT / "bazel-bin/cli/glsl-link"))


def stage_of(file: Path) -> str:
    return file.suffix[1:]


def stage_files(folder: Path, pattern: str = "*") -> list[Path]:
    return sorted(file for file in folder.rglob(pattern) if stage_of(file) in STAGES)


def _read_entry(folder: Path, entry: dict[str, Any]) -> Iterator[Program]:
    files = tuple(folder / file for file in entry["files"])
    options = [f"-D{name}={value}" for name, value in entry.get("defines", {}).items()]
    options += [f"--{name}={entry[name]}" for name in ("dialect", "target-env") if name in entry]
    axes = entry.get("permutations", {}).items()
    for choice in itertools.product(*([f"{name}={it}" for it in values] for name, values in axes)):
        defines = (f"-D{define}" for define in choice)
        yield Program(".".join([entry["name"], *choice]), files, (*options, *defines))


def find_programs(corpus: Path) -> list[Program]:
    """The programs of a manifest, or of a folder's manifest. In a folder without one, each
    fragment stage with the earlier stages that share its stem."""
    folder = corpus.absolute()
    if (manifest := folder if folder.is_file() else folder / MANIFEST).exists():
        entries = json.loads(manifest.read_bytes())["programs"]
        return [program for entry in entries for program in _read_entry(manifest.parent, entry)]
    by_stem = defaultdict(list)
    for file in stage_files(folder):
        if stage_of(file) != "comp":
            by_stem[str(file.relative_to(folder).with_suffix(""))].append(file)
    return [
        Program(stem, tuple(sorted(files, key=lambda file: STAGES.index(stage_of(file)))))
        for stem, files in by_stem.items()
        if len(files) > 1 and "frag" in map(stage_of, files)
    ]


def find_lone_stages(folder: Path, pattern: str) -> list[Program]:
    folder = folder.resolve()
    return [
        Program(str(file.relative_to(folder)), (file,)) for file in stage_files(folder, pattern)
    ]


def add_selection_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--alone", metavar="GLOB", help="take each stage file that matches as a program"
    )
    parser.add_argument("--only", default="", metavar="TEXT", help="programs whose name has TEXT")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="one program in N")


def select(folder: Path, arguments: argparse.Namespace) -> list[Program]:
    found = find_lone_stages(folder, arguments.alone) if arguments.alone else find_programs(folder)
    programs = [program for program in found if arguments.only in program.name]
    if not programs:
        raise SystemExit(f"error: found no programs in {folder}")
    return programs[:: arguments.every]
