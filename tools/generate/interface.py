"""The varyings between two stages: how each side declares them, and what is read of them."""

from dataclasses import dataclass, field

from tools.generate.dice import VARYING_BASES, Dice
from tools.generate.glsl_types import (
    LANES,
    VERTEX,
    Array,
    Struct,
    Type,
    Variable,
    Vector,
    block_of,
    can_be_interpolated,
    declare,
    innermost,
    location_count,
)

MOST_LOCATIONS = 20
MOST_GEOMETRY_LOCATIONS = 11  # With the gaps between them, lavapipe has room for 16.
INTERPOLATIONS = ("",) * 7 + (
    "smooth",
    "flat",
    "noperspective",
    "centroid",
    "sample",
    "noperspective centroid",
)


@dataclass
class Varying:
    name: str
    type: Type
    qualifiers: str = ""
    member_qualifiers: list[str] = field(default_factory=list)  # Of a block.
    location: int | None = None
    component: int = 0
    feedback_offset: int | None = None
    is_patch: bool = False

    def declare(self, dice: Dice, direction: str, vertex: str | None) -> tuple[str, list[Variable]]:
        """One side's declaration and variables. `vertex` indexes them, if they are per vertex."""
        block = block_of(self.type)
        name = self.name
        if block or (self.location is not None and dice.chance(0.5)):
            name = dice.name(f"{direction}_")
        is_arrayed = vertex is not None and not self.is_patch
        variables = [Variable(f"{name}[{vertex}]" if is_arrayed else name, self.type)]
        declaration = declare(self.type, f"{name}[]" if is_arrayed else name)
        if block:
            members = " ".join(
                f"{qualifiers} {declare(member, member_name)};"
                for qualifiers, (member_name, member) in zip(
                    self.member_qualifiers, block.fields, strict=True
                )
            )
            declaration = declaration.replace(" ", f" {{ {members} }} ", 1)
            if self.type == block and not is_arrayed and dice.chance(0.3):
                declaration = declaration.removesuffix(f" {name}")
                variables = [Variable(*member) for member in block.fields]
        words = f"{self._layout(direction)} {self.qualifiers} {direction} {declaration};"
        if direction == "out" and not block and dice.chance(0.1):
            words = f"{dice.choice(('invariant', 'precise'))} {words}"
        return " ".join(words.split()), variables

    def _layout(self, direction: str) -> str:
        settings = [] if self.location is None else [f"location = {self.location}"]
        if self.component:
            settings.append(f"component = {self.component}")
        if direction == "out" and self.feedback_offset is not None:
            settings.append(f"xfb_buffer = 0, xfb_offset = {self.feedback_offset}")
        return f"layout({', '.join(settings)})" if settings else ""


def _interpolation(dice: Dice, interpolated: Type, consumer: str) -> str:
    if consumer == "frag" and not can_be_interpolated(interpolated):
        return "flat"
    return dice.choice(INTERPOLATIONS) if consumer == "frag" or dice.chance(0.2) else ""


def _make_varying(dice: Dice, consumer: str) -> Varying:
    is_patch = consumer == "tese" and dice.chance(0.3)

    def qualifiers(qualified: Type) -> str:
        return "" if is_patch else _interpolation(dice, qualified, consumer)

    varying = Varying(dice.name("varying"), dice.type(VARYING_BASES), is_patch=is_patch)
    if dice.chance(0.25):
        lengths = dice.some(1, 2, lambda: dice.randint(1, 2)) if dice.chance(0.25) else []
        # Lavapipe loses the qualifiers of stock glslang's arrays of blocks.
        is_plain = bool(lengths) and consumer == "frag" and dice.chance(0.7)
        bases = ["float"] if is_plain else VARYING_BASES
        members = dice.some(1, 4, lambda: (dice.name("member"), dice.type(bases, not is_plain, 1)))
        varying.member_qualifiers = ["" if is_plain else qualifiers(it) for _, it in members]
        varying.type = Struct(dice.name("Block"), tuple(members), is_block=True)
        for length in lengths:
            varying.type = Array(varying.type, length)
    else:
        if dice.chance(0.02):
            varying.type = dice.vector(["double"])
        varying.qualifiers = qualifiers(varying.type)
        if varying.type == Vector("float", 3) and dice.chance(0.3):
            varying.qualifiers += " mediump"
    if is_patch:
        varying.qualifiers += " patch"
    return varying


def _assign_locations(dice: Dice, varyings: list[Varying]) -> None:
    free = 0
    open_slots: dict[tuple[str, str], tuple[int, int]] = {}  # The next component for each kind.
    for varying in varyings:
        free += dice.chance(0.15)
        varying.location, end = free, free + location_count(varying.type)
        if isinstance(vector := varying.type, Vector) and vector.base != "double":
            kind = (vector.base, varying.qualifiers)
            location, component = open_slots.get(kind, (free, dice.choice((0, 0, 0, 1, 2))))
            if component + vector.size <= 4:
                varying.location, varying.component = location, component
                end = max(free, location + 1)
            open_slots[kind] = (varying.location, varying.component + vector.size)
        free = end


def make_interface(dice: Dice, consumer: str, captured: bool) -> list[Varying]:
    room = MOST_GEOMETRY_LOCATIONS if consumer == "geom" else MOST_LOCATIONS
    varyings: list[Varying] = []
    for varying in dice.some(
        2, 7 if consumer == "frag" else 5, lambda: _make_varying(dice, consumer)
    ):
        if sum(location_count(it.type) for it in [*varyings, varying]) <= room:
            varyings.append(varying)
    if dice.chance(0.55):
        _assign_locations(dice, varyings)
    offset = 0
    for varying in varyings if captured else []:
        vector = innermost(varying.type)
        if isinstance(vector, Vector) and vector.base != "double" and dice.chance(0.6):
            varying.feedback_offset = offset
            offset += 4 * vector.size * location_count(varying.type) + dice.choice((0, 0, 4))
    return varyings


def choose_reads(dice: Dice, variable: Variable) -> list[Variable]:
    """What the consumer may read of an input: all of it, nothing, or a few lanes."""
    roll = dice.random()
    if roll < 0.5:
        return [variable]
    reads = []
    for leaf, vector in variable.leaves() if roll < 0.87 else ():
        lanes = dice.sample(LANES[: vector.size], dice.randint(0, vector.size))
        if lanes:
            selector = "." + "".join(lanes) if vector.size > 1 else ""
            reads.append(leaf.part(selector, Vector(vector.base, len(lanes))))
    return reads


def declare_inputs(
    dice: Dice, varyings: list[Varying], per_vertex: bool
) -> tuple[list[str], list[Variable]]:
    declarations, readable = [], []
    for varying in dice.sample(varyings, len(varyings)):
        declaration, variables = varying.declare(dice, "in", VERTEX if per_vertex else None)
        reads = [read for variable in variables for read in choose_reads(dice, variable)]
        if reads or dice.chance(0.6):
            declarations.append(declaration)
        readable += reads
    return declarations, readable
