"""Shrinks a generated program for as long as it shows the same fault."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from tools.corpus.worker import Worker
from tools.generate.random_program import Sources
from tools.generate.stages import NAME
from tools.generate.statements import NEEDED
from tools.render.verdicts import Verdict, judge

REPLACEABLE = re.compile(rf"( *return |.*? = ).*;{NEEDED} (\w+)")

Line = tuple[str, str]  # A file's name, and one of its lines.


def _end_of_statement(lines: list[Line], start: int) -> int:
    depth = 0
    for end in range(start, len(lines)):
        depth += lines[end][1].count("{") - lines[end][1].count("}")
        if depth <= 0:
            return end + 1
    return len(lines)


def _without_statements(lines: list[Line], starts: list[int]) -> list[Line]:
    gone = {index for start in starts for index in range(start, _end_of_statement(lines, start))}
    return [line for index, line in enumerate(lines) if index not in gone]


def _defines_another(line: str, name: str) -> bool:
    reads_it = "gl_Position" in line or not re.search(rf"\b{name}\b", line.partition(" = ")[0])
    return NEEDED in line and (reads_it or line.lstrip().startswith("return"))


def _statement_cuts(lines: list[Line], start: int) -> Iterator[list[Line]]:
    """What is left without a statement, with a constant for its value, or without all that
    mention the name that it declares."""
    file, text = lines[start]
    if text.lstrip().startswith(("}", "#", "void main")):
        return
    is_global = not text.startswith(" ")
    if is_global or not any(
        NEEDED in it for _, it in lines[start : _end_of_statement(lines, start)]
    ):
        yield _without_statements(lines, [start])
    if replaceable := REPLACEABLE.fullmatch(text):
        constant = (file, replaceable.expand(rf"\1\2(1);{NEEDED}"))
        yield [*lines[:start], constant, *lines[start + 1 :]]
    for name in NAME.findall(text if is_global else text.partition(" = ")[0]):
        starts = [at for at, (_, line) in enumerate(lines) if re.search(rf"\b{name}\b", line)]
        if starts[0] == start and not any(_defines_another(lines[at][1], name) for at in starts):
            yield _without_statements(lines, starts)


def _shrink(lines: list[Line], still_fails: Callable[[list[Line]], bool]) -> list[Line]:
    for start in reversed(range(len(lines))):
        cuts = _statement_cuts(lines, start) if start < len(lines) else ()
        lines = next(filter(still_fails, cuts), lines)
    return lines


def _symptom(verdict: Verdict) -> tuple[str, str, str]:
    gist = re.sub(r"[^a-zA-Z]", "", re.sub(r"\S*[/\d]\S*", "", verdict.detail))[:24]
    return verdict.outcome, verdict.reference, verdict.detail[:3] + gist


def reduce(sources: Sources, worker: Worker, folder: Path) -> Sources:
    def sources_of(lines: list[Line]) -> Sources:
        texts = {
            name: "".join(f"{it}\n" for file, it in lines if file == name) for name, _ in lines
        }
        return replace(sources, files={name: it for name, it in texts.items() if "(" in it})

    def symptom_of(lines: list[Line]) -> tuple[str, str, str]:
        return _symptom(judge(worker, sources_of(lines).write(folder).arguments()))

    lines = [(name, line) for name, text in sources.files.items() for line in text.splitlines()]
    wanted = symptom_of(lines)
    while (shorter := _shrink(lines, lambda cut: symptom_of(cut) == wanted)) != lines:
        lines = shorter
    return sources_of(lines)
