"""What a corpus is: a folder of programs, and the part of it that a run takes."""

import argparse
import json
import zlib
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

STAGES = ("vert", "tesc", "tese", "geom", "task", "mesh", "frag", "comp")
MANIFEST = "manifest.json"
ROOT = Path(__file__).resolve().parents[2]


@dataclass(frozen=True)
class Program:
    name: str
    files: tuple[Path, ...]  # In pipeline order.
    defines: dict[str, str] = field(default_factory=dict)

    def arguments(self) -> list[str]:
        """The command line that glsl-link and glslang both take for it."""
        defines = [f"-D{name}={value}" for name, value in self.defines.items()]
        return defines + [str(file) for file in self.files]

    def is_held_out(self) -> bool:
        """Half of every corpus is for reporting, and is never looked at while tuning."""
        return zlib.crc32(self.name.encode()) % 2 == 1


def stage_of(file: Path) -> str:
    return file.suffix[1:]


def stage_files(folder: Path, pattern: str = "*") -> list[Path]:
    return sorted(file for file in folder.rglob(pattern) if stage_of(file) in STAGES)


def find_programs(folder: Path) -> list[Program]:
    """The programs of the folder's manifest. Without one, each fragment stage with the earlier
    stages that share its stem."""
    folder = folder.resolve()
    if (folder / MANIFEST).exists():
        return [
            Program(
                entry["name"],
                tuple(folder / file for file in entry["files"]),
                entry.get("defines", {}),
            )
            for entry in json.loads((folder / MANIFEST).read_bytes())["programs"]
        ]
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
