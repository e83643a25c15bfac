"""Runs piglit's drawing tests with their shaders replaced by our GLSL."""

import re
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from tools.conformance.runner import Run, run_all, run_alone
from tools.conformance.shader_test import (
    COMPILE_ERROR,
    LINK_ERROR,
    PASSTHROUGH,
    SUFFIXES,
    TARGET_ERROR,
    ShaderTest,
    parse,
    run_glsl_link,
)

REFUSAL_STATUSES = (COMPILE_ERROR, LINK_ERROR, TARGET_ERROR)
REQUIRED_SHARE = 0.95


@dataclass(frozen=True)
class Outcome:
    kind: str  # "pass", "refused", "wrong", or "left out" if Mesa fails the original too.
    detail: str = ""


def find_execution_tests(piglit: Path, every: int) -> Iterator[str]:
    """One in `every` of the tests that draw and probe, leaving out those that scripts generate."""
    for file in sorted((piglit / "tests").rglob("*.shader_test"))[::every]:
        test = parse(file)
        is_glsl = test.shaders and not any(line.startswith("SPIRV") for line in test.requirements)
        if is_glsl and any("probe" in command for command in test.commands):
            yield str(file.relative_to(piglit))


def with_shaders(test: ShaderTest, prefixes: list[Path]) -> str:
    """The text of `test`, with the stages written at `prefixes` in place of its shaders."""
    ours = "".join(
        f"[{section}]\n{file.read_text(encoding='latin-1')}\n"
        for section, suffix in SUFFIXES.items()
        for prefix in prefixes
        if (file := prefix.with_name(f"{prefix.name}.glsl.{suffix}")).exists()
    )
    text = ""
    for section in test.sections[1:]:
        if section.name in SUFFIXES or section.name == PASSTHROUGH:
            text, ours = text + ours, ""
        else:
            text += f"[{section.name}]\n{section.text.rstrip()}\n\n"
    return text


def translate(test: ShaderTest, folder: Path, options: list[str]) -> Path | Outcome:
    folder.mkdir()
    prefixes = []
    for index, arguments in enumerate(test.write_programs(folder)):
        prefixes.append(folder / f"out{index}")
        link = run_glsl_link([*arguments, "--target=glsl", "-w", "-o", str(prefixes[-1]), *options])
        if link.returncode != 0:
            message = re.search(r"error: (.*)", link.stderr)
            clear = (
                message and link.returncode in REFUSAL_STATUSES and "[internal]" not in message[1]
            )
            detail = message[1] if message else f"exit status {link.returncode}"
            return Outcome("refused" if clear else "wrong", detail)
    file = folder / f"{folder.name}.shader_test"
    file.write_text(with_shaders(test, prefixes), encoding="latin-1")
    return file


def outcome_of(run: Run) -> Outcome:
    if run.result == "pass":
        return Outcome("pass")
    return Outcome("wrong", " ".join(run.log.split())[:200])


def check_execution(piglit: Path, names: list[str], options: list[str]) -> bool:
    """`options` go to glsl-link. Passes if none is wrong and few are refused."""
    outcomes: dict[str, Outcome] = {}
    with tempfile.TemporaryDirectory() as scratch:
        translated: dict[Path, str] = {}
        for index, name in enumerate(names):
            result = translate(parse(piglit / name), Path(scratch, f"test{index}"), options)
            if isinstance(result, Outcome):
                outcomes[name] = result
            else:
                translated[result] = name
        for file, run in run_all(list(translated)).items():
            outcomes[translated[file]] = outcome_of(run)

    for name, outcome in sorted(outcomes.items()):
        if outcome.kind == "pass":
            continue
        if run_alone(piglit / name).result == "pass":
            print(f"{outcome.kind}: {name}: {outcome.detail}")
        else:
            outcomes[name] = Outcome("left out")
    counts = Counter(outcome.kind for outcome in outcomes.values())
    total = len(outcomes) - counts["left out"]
    print(
        f"execution: {counts['pass']} of {total} pass, {counts['refused']} refused, "
        f"{counts['wrong']} wrong; Mesa alone does not pass {counts['left out']} more"
    )
    return total > 0 and counts["wrong"] == 0 and counts["pass"] >= REQUIRED_SHARE * total
