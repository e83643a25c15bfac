"""Programs that grow in one dimension, and whose every part is live."""

from collections.abc import Callable

from tools.generate.random_program import Sources

VERSION = "#version 450\n"
LIVE_VARYINGS = 8
VERTEX_STAGE = f"""{VERSION}layout(location = 0) in vec4 position;
layout(location = 0) out vec4 seed;
void main() {{
  gl_Position = position;
  seed = position;
}}
"""


def lines(count: int, line: Callable[[int], str]) -> str:
    return "".join(f"{line(index)}\n" for index in range(count))


def fragment_program(body: str, declarations: str = "") -> dict[str, str]:
    """A program whose fragment stage runs `body` on `vec4 value`."""
    fragment_stage = f"""{VERSION}layout(location = 0) in vec4 seed;
layout(location = 0) out vec4 color;
{declarations}
void main() {{
vec4 value = seed;
{body}
color = value;
}}
"""
    return {"p.vert": VERTEX_STAGE, "p.frag": fragment_stage}


def _step(index: int) -> str:
    if index % 4 == 3:
        return f"if (value.x > {index}.5) value = sqrt(value.yzwx);"
    return f"value = value.wxyz * seed + {index}.25;"


def _function(index: int) -> str:
    return (
        f"vec4 step{index}(vec4 value) {{\n"
        f"  if (value.x > {index}.5) return value.yzwx;\n"
        f"  return sin(value) + {index}.25;\n}}"
    )


def _calls(count: int) -> str:
    return lines(count, lambda index: f"value = step{index}(value);")


def statements(count: int) -> dict[str, str]:
    return fragment_program(lines(count, _step))


def functions(count: int) -> dict[str, str]:
    return fragment_program(_calls(count), lines(count, _function))


def files(count: int) -> dict[str, str]:
    prototypes = lines(count, lambda index: f"vec4 step{index}(vec4 value);")
    others = {f"step{index}.frag": VERSION + _function(index) + "\n" for index in range(count)}
    return fragment_program(_calls(count), prototypes) | others


def varyings(count: int) -> dict[str, str]:
    """No device has room for them all, so most are copies of a few."""

    def declarations(direction: str) -> str:
        return lines(count, lambda it: f"layout(location = {it + 1}) {direction} vec4 extra{it};")

    writes = lines(
        count, lambda index: f"extra{index} = sin(position * {index % LIVE_VARYINGS}.5);"
    )
    reads = lines(count, lambda index: f"value = value.yzwx * extra{index};")
    vertex_stage = VERTEX_STAGE.replace(
        "void main() {", f"{declarations('out')}void main() {{{writes}"
    )
    return fragment_program(reads, declarations("in")) | {"p.vert": vertex_stage}


def uniforms(count: int) -> dict[str, str]:
    members = lines(count, lambda index: f"vec4 factor{index};")
    reads = lines(count, lambda index: f"value = value.yzwx * factor{index};")
    return fragment_program(reads, f"layout(binding = 0) uniform Factors {{\n{members}}};")


def nesting(count: int) -> dict[str, str]:
    def opening(index: int) -> str:
        loop = f"for (int turn{index} = 0; turn{index} < int(value.y); ++turn{index})"
        return f"{loop if index % 4 == 3 else f'if (value.x > {index}.5)'} {{ {_step(4 * index)}"

    return fragment_program(lines(count, opening) + lines(count, lambda it: f"{_step(4 * it)} }}"))


def permutable(count: int) -> Sources:
    """One program, whose macro VARIANT takes `count` values."""
    sources = Sources("permutations", fragment_program(lines(20, _step) + "value *= VARIANT;"))
    sources.permutations = {"VARIANT": list(range(count))}
    return sources


def _sized(make: Callable[[int], dict[str, str]]) -> Callable[[int], Sources]:
    return lambda count: Sources(make.__name__, make(count))


# Each dimension's maker and smallest size.
DIMENSIONS: dict[str, tuple[Callable[[int], Sources], int]] = {
    "statements": (_sized(statements), 200),
    "functions": (_sized(functions), 50),
    "files": (_sized(files), 5),
    "varyings": (_sized(varyings), 20),
    "uniforms": (_sized(uniforms), 40),
    "nesting": (_sized(nesting), 5),
    "permutations": (permutable, 10),
}
