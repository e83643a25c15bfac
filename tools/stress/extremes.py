"""Huge and pathological programs. Each must soon link, or be refused with an error."""

import re
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from tools.bench.costs import Run, launch
from tools.corpus.worker import Worker
from tools.generate import scaled
from tools.generate.random_program import Sources
from tools.generate.scaled import fragment_program, lines

MOST_SECONDS = 5
MOST_MIB = 2048
REFUSAL_STATUSES = (2, 3, 4)
NAMED_ERROR = re.compile(r"error: .*\[(?!internal)[\w-]+\]")


@dataclass
class Extreme:
    name: str
    files: dict[str, str]
    must_link: bool = False


def _sum(terms: int) -> dict[str, str]:
    return fragment_program(f"value = {' + '.join(['seed.yzwx'] * terms)};")


def _else_ifs(count: int) -> dict[str, str]:
    arms = lines(count, lambda index: f"if (seed.x < {index}.5) value *= {index}.25; else")
    return fragment_program(arms + "value = -value;")


def _overloads(count: int) -> dict[str, str]:
    """No call matches exactly, so each is tried against every overload."""
    definition = "struct S{0} {{ float a; }}; vec4 f(vec4 x, S{0} s, float k) {{ return x * k; }}"
    calls = lines(count, lambda index: f"value = f(value, S{index}(1.0), 2);")
    return fragment_program(calls, lines(count, definition.format))


def _doubling(count: int, first: str, step: str) -> str:
    return f"{first}\n" + lines(count, lambda index: step.format(new=index + 1, old=index))


def _programs_that_link() -> Iterator[tuple[str, dict[str, str]]]:
    yield "20,000 statements", scaled.statements(20_000)
    yield "5,000 functions", scaled.functions(5_000)
    yield "a sum of 5,000 terms", _sum(5_000)
    yield "500 else-ifs", _else_ifs(500)
    yield "a comment of 1.2 MB", fragment_program("// " + "words " * 200_000)


def _sources_that_explode() -> Iterator[tuple[str, dict[str, str]]]:
    parentheses = "(" * 40_000 + "1" + ")" * 40_000
    yield "40,000 parentheses in an #if", fragment_program(f"#if {parentheses}\n#endif")
    yield "40,000 parentheses", fragment_program(f"value *= {parentheses};")
    yield "40,000 nested #ifs", fragment_program("#if 1\n" * 40_000 + "#endif\n" * 40_000)
    yield "40,000 braces", fragment_program("{" * 40_000 + "}" * 40_000)
    yield "40,000 negations", fragment_program(f"value = {'- ' * 40_000}seed;")
    yield "40,000 swizzles", fragment_program(f"value = seed{'.yzwx' * 40_000};")
    yield "40,000 nested calls", fragment_program(f"value = {'sin(' * 40_000}seed{')' * 40_000};")
    yield (
        "an #include loop",
        fragment_program('#include "loop.h"') | {"loop.h": '#include "loop.h"'},
    )
    headers = {f"{index}.h": f'#include "{index + 1}.h"\n' * 2 for index in range(40)}
    yield "40 doubling #includes", fragment_program('#include "0.h"') | headers | {"40.h": "\n"}
    for count in (24, 64):
        macros = _doubling(count, "#define M0 value += seed;", "#define M{new} M{old} M{old}")
        yield f"{count} doubling macros", fragment_program(f"M{count}", macros)
    nested_macro = "TWICE(" * 40 + "seed" + ")" * 40
    yield (
        "40 doubling macro arguments",
        fragment_program(f"value = {nested_macro};", "#define TWICE(x) (x + x)"),
    )
    yield "a name of 1 MB", fragment_program(f"float {'a' * 1_000_000};")


def _programs_that_explode() -> Iterator[tuple[str, dict[str, str]]]:
    yield "a sum of 10,000 terms", _sum(10_000)
    yield "a sum of 200,000 terms", _sum(200_000)
    yield "20,000 else-ifs", _else_ifs(20_000)
    yield "20,000 functions", scaled.functions(20_000)
    yield "8,000 overloads of one name", _overloads(8_000)
    yield "10,000 varyings", scaled.varyings(10_000)
    yield "50,000 uniforms", scaled.uniforms(50_000)
    yield "5,000 nested branches and loops", scaled.nesting(5_000)
    cases = lines(40_000, lambda index: f"case {index}: value *= {index}.5; break;")
    yield "40,000 cases", fragment_program(f"switch (int(seed.x)) {{\n{cases}}}")
    table = f"const float table[] = float[]({lines(99_999, lambda index: f'{index}.5,')} 0.0);"
    yield "a constant array of 100,000", fragment_program("value *= table[int(seed.x)];", table)
    for dimensions in ("[2000000000]", "[60000][60000]", "[2]" * 40):
        index = "[int(seed.x)]" * dimensions.count("[")
        body = f"float huge{dimensions}; huge{index} = seed.y; value *= huge{index};"
        yield f"float{dimensions[:15]}", fragment_program(body)
    structs = _doubling(40, "struct S0 { vec4 a; };", "struct S{new} {{ S{old} a, b; }};")
    leaf = "huge" + ".a" * 41
    yield (
        "40 doubling structs",
        fragment_program(f"S40 huge; {leaf} = seed; value *= {leaf};", structs),
    )
    first = "vec4 f0(vec4 x) { return sin(x); }"
    twice = _doubling(40, first, "vec4 f{new}(vec4 x) {{ return f{old}(f{old}(x)); }}")
    yield (
        "40 functions that each call the last twice",
        fragment_program("value = f40(value);", twice),
    )
    chain = _doubling(10_000, first, "vec4 f{new}(vec4 x) {{ return sin(f{old}(x)); }}")
    yield "a chain of 10,000 calls", fragment_program("value = f10000(value);", chain)
    loops = lines(30, lambda index: f"for (int i{index} = 0; i{index} < 4; ++i{index})")
    yield "30 nested counted loops", fragment_program(loops + "value = sin(value);")


def extremes() -> Iterator[Extreme]:
    yield from (Extreme(*it, must_link=True) for it in _programs_that_link())
    yield from (Extreme(*it) for it in _sources_that_explode())
    yield from (Extreme(*it) for it in _programs_that_explode())


def _fault_of(extreme: Extreme, run: Run) -> str | None:
    if run.cost.cpu_ms > 1000 * MOST_SECONDS:
        return f"takes over {MOST_SECONDS} s"
    if run.cost.peak_mib > MOST_MIB:
        return f"takes over {MOST_MIB} MiB"
    if run.status != 0 and not (run.status in REFUSAL_STATUSES and NAMED_ERROR.search(run.log)):
        return f"ends with status {run.status} and no clear error"
    return "must link" if run.status != 0 and extreme.must_link else None


def run_extremes(launcher: Worker, command: list[str], only: str, keep: Path | None) -> int:
    """Prints a line for each, and returns the number of faults."""
    faults = 0
    for extreme in (it for it in extremes() if only in it.name):
        sources = Sources(re.sub(r"\W+", "-", extreme.name), extreme.files)
        with tempfile.TemporaryDirectory() as folder:
            files = [str(it) for it in sources.write(Path(folder)).files if it.suffix != ".h"]
            run = launch(launcher, [*command, "-o", "p", *files], MOST_SECONDS + 1)
        error = NAMED_ERROR.search(run.log)
        ending = error[0][:150] if error else "links" if run.status == 0 else run.log[:150]
        print(f"{run.cost.cpu_ms:5.0f} ms {run.cost.peak_mib:5.0f} MiB  {extreme.name}: {ending}")
        if fault := _fault_of(extreme, run):
            faults += 1
            print(f"  FAULT: it {fault}", flush=True)
            if keep:
                sources.write(keep)
    return faults
