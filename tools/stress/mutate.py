"""Damages GLSL as a typist might. Most changes swap like for like, and so get past the parser."""

import random
import re

TOKEN = re.compile(r"\s+|[A-Za-z_]\w*|\d[\w.]*|[-+*/<>=!&|^]=|&&|\|\||<<|>>|\+\+|--|.", re.DOTALL)
FAMILIES = [
    text.split()
    for text in (
        "0 1 2 3 4 5 8 31 32 33 255 4096 65536 2147483647 4294967295u -1 0.0 1.0 1e39 1.0lf",
        "100 110 120 130 150 300 310 330 400 420 450 460",
        "void bool int uint float double vec2 vec3 vec4 ivec2 ivec4 uvec3 bvec2 dvec2 dvec4 mat2 "
        "mat3 mat4 mat2x3 dmat3 sampler2D samplerCube sampler2DShadow image2D atomic_uint",
        "in out inout uniform buffer shared const attribute varying",
        "flat smooth noperspective centroid sample patch invariant precise highp mediump lowp",
        "location component binding set offset index align xfb_offset xfb_buffer xfb_stride stream "
        "constant_id vertices max_vertices invocations local_size_x",
        "std140 std430 packed row_major column_major push_constant",
        "points lines triangles quads isolines triangle_strip line_strip",
        "break continue return discard",
        "if while switch",
        "+ - * / % & | ^ << >> < > <= >= == != && || ,",
        "= += -= *= /=",
        "gl_Position gl_PointSize gl_ClipDistance gl_FragCoord gl_FragDepth gl_FragColor gl_Layer "
        "gl_PrimitiveID gl_InvocationID gl_VertexIndex gl_VertexID gl_TessCoord gl_in gl_out",
        "abs sin normalize length floor fract sign dFdx interpolateAtCentroid transpose inverse",
        "min max dot pow mod step texture cross reflect",
    )
]
FAMILY_OF = {word: family for family in reversed(FAMILIES) for word in family}
SCRAPS = (
    "[]",
    "[2]",
    "[1][2]",
    "()",
    "{",
    "}",
    ";",
    ".x",
    ".length()",
    "\\\n",
    "/*",
    "#",
    "\0",
    "é",
)


def _swap_token(tokens: list[str], at: int, dice: random.Random) -> None:
    token = tokens[at]
    if token in FAMILY_OF or token[0].isdigit():
        tokens[at] = dice.choice(FAMILY_OF.get(token, FAMILIES[0]))
    else:
        tokens[at] = dice.choice([it for it in tokens if it[0].isalpha() == token[0].isalpha()])


def _change_token(text: str, dice: random.Random) -> str:
    tokens = TOKEN.findall(text)
    places = [at for at, token in enumerate(tokens) if not token.isspace()]
    known = [at for at in places if tokens[at] in FAMILY_OF]
    roll = dice.random()
    at = dice.choice(known if roll < 0.7 and known else places)
    if roll < 0.15:  # Everywhere, so that declarations and uses still agree.
        old = tokens[at]
        _swap_token(tokens, at, dice)
        tokens = [tokens[at] if token == old else token for token in tokens]
    elif roll < 0.25:
        tokens[at] = f"{dice.choice(FAMILIES[4])} {tokens[at]}"
    elif roll < 0.85:
        _swap_token(tokens, at, dice)
    elif roll < 0.92:
        tokens[at] = ""
    else:
        tokens[at] += dice.choice(SCRAPS)
    return "".join(tokens)


def _change_line(text: str, dice: random.Random) -> str:
    lines = text.splitlines(keepends=True)
    here, there = dice.randrange(len(lines)), dice.randrange(len(lines))
    roll = dice.random()
    if roll < 0.45:
        del lines[here]
    elif roll < 0.7:
        lines.insert(max(here, there), lines[min(here, there)])
    elif roll < 0.95:
        lines.insert(there, lines.pop(here))
    else:
        return text[: dice.randrange(len(text))]
    return "".join(lines)


def mutate(text: str, dice: random.Random) -> str:
    for _ in range(dice.choice((1, 1, 1, 2, 3))):
        if text.strip():
            text = (_change_token if dice.random() < 0.65 else _change_line)(text, dice)
    return text
