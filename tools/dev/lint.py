"""Runs clang-format, clang-tidy, ruff and mypy on all code, or on the folders that are given."""

import os
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
INCLUDES = ["-I.", "-idirafter", "api"]  # The examples include the headers as installed.
# Several files of one folder may each define these.
ENTRY_POINTS = ["main", "LLVMFuzzerTestOneInput"]


def output_of(*command: str) -> list[str]:
    return subprocess.check_output(command, stdin=subprocess.DEVNULL, text=True).splitlines()


def sources_by_folder(files: list[Path]) -> dict[Path, list[Path]]:
    folders = defaultdict(list)
    for file in files:
        if file.suffix == ".cc":
            folders[file.parent].append(file)
    return folders


def generate_headers() -> str:
    """Builds the headers that the build generates, and gives the folder that holds them."""
    bazel_flags = ["--ui_event_filters=-info", "--noshow_progress"]
    query = r'filter("\.(h|inc)$", kind("generated file", //...:*))'
    headers = output_of("bazel", "query", *bazel_flags, query)
    output_of("bazel", "build", *bazel_flags, "--show_result=0", *headers)
    return output_of("bazel", "info", *bazel_flags, "bazel-bin")[0]


def write_unit(sources: list[Path], unit: Path) -> None:
    """Joins a folder's files, since most of clang-tidy's time goes on the headers they share."""
    lines = []
    for index, source in enumerate(sources):
        lines += [f"#define {name} {name}{index}" for name in ENTRY_POINTS]
        lines.append(f'#include "{source}"  // NOLINT(bugprone-suspicious-include)')
        lines += [f"#undef {name}" for name in ENTRY_POINTS]
    unit.write_text("\n".join(lines) + "\n")


def clang_tidy_commands(files: list[Path], scratch: Path) -> list[list[str]]:
    tidy = ["clang-tidy", "--quiet", "--config-file=.clang-tidy"]
    commands = [
        [*tidy, str(file), "--", "-std=c11", *INCLUDES] for file in files if file.suffix == ".c"
    ]
    folders = sources_by_folder(files)
    if not folders:
        return commands
    flags = ["-std=c++20", "-DENABLE_HLSL", *INCLUDES, "-isystem", generate_headers()]
    for folder in sorted(folders, key=lambda f: -sum(s.stat().st_size for s in folders[f])):
        unit = scratch / ("_".join(folder.parts) + ".cc")
        write_unit(folders[folder], unit)
        commands.append([*tidy, str(unit), "--", *flags])
    return commands


def python_commands(files: list[Path]) -> list[list[str]]:
    scripts = [str(file) for file in files if file.suffix == ".py"]
    if not scripts:
        return []
    return [
        ["mypy", *scripts],
        ["ruff", "check", "--quiet", *scripts],
        ["ruff", "format", "--diff", *scripts],
    ]


def passes(command: list[str]) -> bool:
    process = subprocess.run(command, capture_output=True, text=True, check=False)
    if process.returncode != 0:
        print(f"lint: {command[0]} failed:\n{process.stdout}{process.stderr}", flush=True)
    return process.returncode == 0


def main() -> int:
    folders = [os.path.abspath(folder) for folder in sys.argv[1:]]
    os.chdir(ROOT)
    listed = output_of("git", "ls-files", "--cached", "--others", "--exclude-standard", *folders)
    files = [Path(name) for name in listed if os.path.exists(name)]
    native = [str(file) for file in files if file.suffix in (".c", ".cc", ".h")]
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(os.cpu_count()) as pool:
        commands = clang_tidy_commands(files, Path(scratch)) + python_commands(files)
        if native:
            commands.append(["clang-format", "--dry-run", "-Werror", *native])
        failures = list(pool.map(passes, commands)).count(False)
    print(f"lint: {failures} of {len(commands)} checks found faults")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
