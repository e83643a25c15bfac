"""Keeps a process that answers one program a line (serve.h), and outlives its crashes."""

import os
import select
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from tools.corpus.programs import ROOT


class WorkerDied(Exception):
    def __init__(self, step: str, cause: str) -> None:
        super().__init__(f"{cause} in: {step}" if step else cause)
        self.step = step


def build(target: str, *flags: str) -> Path:
    """Builds a program such as "//cli:glsl-link", and gives its path."""
    command = ["bazel", "build", "--ui_event_filters=-info", "--show_result=0", *flags, target]
    subprocess.run(command, cwd=ROOT, stdin=subprocess.DEVNULL, check=True)
    return (ROOT / "bazel-bin" / target.removeprefix("//").replace(":", "/")).resolve()


class Worker:
    def __init__(
        self,
        command: Sequence[str | Path],
        environment: dict[str, str] | None = None,
        time_limit: float = 120,
    ) -> None:
        self._command = command
        self._environment = os.environ | (environment or {})
        self._time_limit = time_limit
        self._process: subprocess.Popen[bytes] | None = None
        self._unread = b""
        self._log = tempfile.TemporaryFile()  # noqa: SIM115

    def __enter__(self) -> "Worker":
        return self

    def __exit__(self, kind: object, *_: object) -> None:
        ending = self._stop()
        self._log.close()
        if ending and kind is None:  # Such as a sanitizer's report of leaks.
            raise WorkerDied("", ending)

    def ask(self, words: Sequence[str]) -> list[str]:
        """Raises WorkerDied if the process crashes or hangs; the next question starts another."""
        if self._process is None:
            pipe = subprocess.PIPE
            self._process = subprocess.Popen(
                self._command, 0, stdin=pipe, stdout=pipe, stderr=self._log, env=self._environment
            )
        assert self._process.stdin and self._process.stdout
        self._process.stdin.write(os.fsencode("\t".join(words) + "\n"))
        step = ""
        while (answer := self._read_line(self._process.stdout.fileno(), step))[0] == "#":
            step = answer[1]
        return answer

    def _read_line(self, descriptor: int, step: str) -> list[str]:
        while b"\n" not in self._unread:
            if not select.select([descriptor], [], [], self._time_limit)[0]:
                assert self._process
                self._process.kill()
                self._stop()
                raise WorkerDied(step, f"no answer in {self._time_limit} s")
            more = os.read(descriptor, 1 << 16)
            if not more:
                raise WorkerDied(step, self._stop() or "an early exit")
            self._unread += more
        line, _, self._unread = self._unread.partition(b"\n")
        return line.decode(errors="replace").split("\t")

    def _stop(self) -> str | None:
        """Waits for the process to end. Says how it did, unless that was well."""
        process, self._process, self._unread = self._process, None, b""
        if process is None:
            return None
        process.communicate()
        self._log.seek(0)
        lines = self._log.read().decode(errors="replace").splitlines() or [""]
        self._log.seek(0)
        self._log.truncate()
        summary = next((line for line in lines if line.startswith("SUMMARY")), lines[-1])
        return f"status {process.returncode} {summary}".strip() if process.returncode else None
