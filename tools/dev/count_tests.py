"""Prints "N passed, N failed" for the test cases of one `bazel test`, from its build events."""

import json
import re
import sys
from pathlib import Path
from urllib.parse import unquote, urlparse

# How Catch2, the golden runner and unittest say how many cases they ran, and how many failed.
TOTAL = re.compile(r"in (\d+) test cases?\)|^test cases: +(\d+)|^Ran (\d+) tests?", re.MULTILINE)
FAILED = re.compile(r"^test cases:.* (\d+) failed|(?:failures|errors)=(\d+)", re.MULTILINE)


def total_of(pattern: re.Pattern[str], log: str) -> int:
    return sum(int("".join(groups)) for groups in pattern.findall(log))


def main() -> None:
    passed = failed = 0
    for line in Path(sys.argv[1]).read_text().splitlines():
        event = json.loads(line)
        if "completed" in event and not event["completed"].get("success"):
            failed += 1  # A target that did not build.
        if result := event.get("testResult"):
            uri = next(o["uri"] for o in result["testActionOutput"] if o["name"] == "test.log")
            log = Path(unquote(urlparse(uri).path)).read_text(errors="replace")
            failures = 0 if result["status"] == "PASSED" else max(total_of(FAILED, log), 1)
            failed += failures
            passed += max(max(total_of(TOTAL, log), 1) - failures, 0)
    print(f"{passed} passed, {failed} failed")


if __name__ == "__main__":
    main()
