"""Holds a suite's misses against the list of those that are known."""

from fnmatch import fnmatch
from pathlib import Path


def read_table(name: str) -> list[list[str]]:
    """The rows of a file in this folder: the first word of each line, and the rest of it."""
    lines = Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()
    return [line.split(maxsplit=1) for line in lines if line and not line.startswith("#")]


def check_misses(suite: str, faults: dict[str, str | None]) -> bool:
    """Prints each test's fault. Returns whether the tests that have one are exactly those whose
    paths end in a pattern of SUITE_misses.txt."""
    table = f"{suite}_misses.txt"
    patterns = [f"*/{row[0]}" for row in read_table(table)]
    surprises = 0
    for name, fault in faults.items():
        is_known = any(fnmatch(name, pattern) for pattern in patterns)
        if fault is not None:
            print(f"{'known miss' if is_known else 'MISS'}: {name}: {fault}")
        elif is_known:
            print(f"RIGHT, so take it out of {table}: {name}")
        surprises += (fault is not None) != is_known
    right = sum(fault is None for fault in faults.values())
    print(f"{suite} verdicts: {right} of {len(faults)} right")
    return bool(faults) and surprises == 0
