"""Expressions without side effects, whose value any correct compiler agrees on.

Integers and booleans are exact. Floats may be rounded differently, so they pass only through
continuous functions, stay within LIMIT wherever they are stored, and never decide anything.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from tools.generate.dice import Dice
from tools.generate.glsl_types import (
    LANES,
    VERTEX,
    Matrix,
    Struct,
    Type,
    Variable,
    Vector,
)

LIMIT = 2.0  # No value in a scene is larger.
TRIES = 6
COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")


@dataclass(frozen=True)
class Bounded:
    text: str
    bound: float  # Of its magnitude.

    def __str__(self) -> str:
        return self.text


class Scope:
    def __init__(
        self,
        dice: Dice,
        variables: Iterable[Variable] = (),
        samplers: Iterable[str] = (),
        vertex: str | None = None,
    ) -> None:
        self.dice = dice
        self.variables = list(variables)
        self.samplers = list(samplers)
        self.vertex = vertex  # The index that per-vertex inputs usually take.

    def nested(self, *variables: Variable) -> "Scope":
        return Scope(self.dice, [*self.variables, *variables], self.samplers, self.vertex)

    def value(self, wanted: Type, depth: int = 2) -> str:
        """An expression that may be stored."""
        match wanted:
            case Vector("float", size):
                return self.limited(self.floats(size, depth))
            case Vector("double", size):
                return f"{wanted}({self.limited(self.floats(size, depth))})"
            case Vector("bool", 1):
                return self.condition(depth)
            case Vector("bool", size):
                return f"lessThan({self.ints(size, depth - 1)}, {self.ints(size, 0)})"
            case Vector("uint", size):
                return f"{wanted}({self.ints(size, depth)})"
            case Vector(_, size):
                return self.ints(size, depth)
        if self.dice.chance(0.6) and (whole := self.find(wanted)):
            return whole.text
        parts = (self.value(part.type, min(depth, 1)) for part in Variable("", wanted).parts())
        return f"{wanted}({', '.join(parts)})"

    def limited(self, value: Bounded) -> str:
        if value.bound <= LIMIT:
            return value.text
        if value.bound <= 4 * LIMIT and self.dice.chance(0.7):
            return f"({value} * {0.5 ** math.ceil(math.log2(value.bound / LIMIT))})"
        return f"clamp({value}, {-LIMIT}, {LIMIT})"

    def descend(self, variable: Variable, stop: Type | None = None, depth: int = 1) -> Variable:
        """A part of the variable that is a vector or a `stop`. Indexes may be computed."""
        if VERTEX in variable.text:
            usual = self.vertex if self.dice.chance(0.8) else None
            text = variable.text.replace(VERTEX, usual or self.index(3, depth))
            variable = Variable(text, variable.type)
        while variable.type != stop and (parts := variable.parts()):
            if isinstance(variable.type, Struct):
                variable = self.dice.choice(parts)
            else:
                variable = variable.part(f"[{self.index(len(parts), depth)}]", parts[0].type)
        return variable

    def index(self, length: int, depth: int) -> str:
        if depth <= 0 or self.dice.chance(0.7):
            return str(self.dice.randrange(length))
        return f"({self.ints(1, -1)} & 255) % {length}"

    def pick(self) -> Variable:
        """Favours what was declared last, so that values flow on."""
        return self.variables[-1 - int(len(self.variables) * self.dice.random() ** 1.5)]

    def find(self, wanted: Type) -> Variable | None:
        for _ in range(TRIES if self.variables else 0):
            if (found := self.descend(self.pick(), wanted)).type == wanted:
                return found
        return None

    def read(
        self, bases: tuple[str, ...], size: int, depth: int, exact: bool = False
    ) -> str | None:
        """Some lanes of a variable with one of the bases, converted to the first of them."""
        for _ in range(TRIES if self.variables else 0):
            found = self.descend(self.pick(), depth=depth + 1)
            have = found.type
            if isinstance(have, Vector) and have.base in bases and (found.exact or not exact):
                text = self.swizzle(found.text, have.size, size, depth)
                is_ready = have.base == bases[0] and (have.size > 1 or size == 1)
                return text if is_ready else f"{Vector(bases[0], size)}({text})"
        return None

    def swizzle(self, text: str, have: int, wanted: int, depth: int = -1) -> str:
        if have == 1 or (have == wanted and self.dice.chance(0.7)):
            return text
        if wanted == 1 and depth >= 0 and self.dice.chance(0.1):
            return f"{text}[{self.index(have, 1)}]"
        return f"{text}.{''.join(self.dice.choices(LANES[:have], k=wanted))}"

    def float_constant(self, size: int) -> Bounded:
        lanes = [
            self.dice.choice((0, 1, -1, 0.5)) if self.dice.chance(0.3) else self.dice.uniform(-1, 1)
            for _ in range(size)
        ]
        text = ", ".join(f"{lane:.3f}" for lane in lanes)
        return Bounded(f"({text})" if size == 1 else f"vec{size}({text})", 1)

    def floats(self, size: int, depth: int) -> Bounded:
        if depth > 0 and self.dice.chance(0.85):
            return self.dice.choice(
                (self._arithmetic, self._arithmetic, self._function, self._reshape)
            )(size, depth - 1)
        found = self.dice.chance(0.88) and self.read(("float", "double"), size, depth)
        return Bounded(found, LIMIT) if found else self.float_constant(size)

    def _arithmetic(self, size: int, depth: int) -> Bounded:
        a = self.floats(size, depth)
        b = self.floats(size if self.dice.chance(0.7) else 1, depth)
        return self.dice.choice(
            (
                Bounded(f"({a} + {b})", a.bound + b.bound),
                Bounded(f"({a} - {b})", a.bound + b.bound),
                Bounded(f"({b} - {a})", a.bound + b.bound),
                Bounded(f"({a} * {b})", a.bound * b.bound),
                Bounded(f"({b} * {a})", a.bound * b.bound),
                Bounded(f"({a} / (1.0 + abs({b})))", a.bound),
                Bounded(f"({a} / {self.dice.choice(('1.0', '2.0', '3.0', '-4.0'))})", a.bound),
                Bounded(f"(-{a})", a.bound),
            )
        )

    def _function(self, size: int, depth: int) -> Bounded:
        a, b = self.floats(size, depth), self.floats(size, depth)
        larger = max(a.bound, b.bound)
        selector = Vector("bool", size)
        return self.dice.one_of(
            lambda: Bounded(f"{self.dice.choice(('min', 'max'))}({a}, {b})", larger),
            lambda: Bounded(f"abs({a})", a.bound),
            lambda: Bounded(f"{self.dice.choice(('sin', 'cos'))}({self.limited(a)})", 1),
            lambda: Bounded(f"mix({a}, {b}, {self.dice.choice((0.0, 0.25, 0.7, 1.0))})", larger),
            lambda: Bounded(f"mix({a}, {b}, clamp({self.floats(1, 0)}, 0.0, 1.0))", larger),
            lambda: Bounded(f"mix({a}, {b}, {self.value(selector, 1)})", larger),
            lambda: Bounded(f"fma({a}, {self.float_constant(size)}, {b})", a.bound + b.bound),
            lambda: Bounded(f"({self.condition(1)} ? {a} : {b})", larger),
        )

    def _reshape(self, size: int, depth: int) -> Bounded:
        other = self.dice.randint(2, 4)
        a = self.floats(other, depth)
        roll = self.dice.random()
        if self.samplers and roll < 0.3:
            lookup = f"textureLod({self.dice.choice(self.samplers)}, {a}.xy * 0.125, 0.0)"
            return Bounded(self.swizzle(lookup, 4, size), 1)
        if roll < 0.45:
            return Bounded(f"({Vector('float', size)}({self.ints(size, depth)} & 7) * 0.25)", LIMIT)
        if roll < 0.6:
            return Bounded(self.swizzle(a.text, other, size), a.bound)
        if size == 1:
            b = self.floats(other, 0)
            return Bounded(f"dot({a}, {b})", other * a.bound * b.bound)
        if roll < 0.75:
            bound = other * a.bound * LIMIT
            if self.dice.chance(0.5):
                return Bounded(f"({self.value(Matrix(other, size), 0)} * {a})", bound)
            return Bounded(f"({a} * {self.value(Matrix(size, other), 0)})", bound)
        split = self.dice.randrange(1, size)
        a, b = self.floats(split, depth), self.floats(size - split, depth)
        return Bounded(f"vec{size}({a}, {b})", max(a.bound, b.bound))

    def ints(self, size: int, depth: int) -> str:
        """Overflow wraps. Shifts and divisors are kept where their results are defined."""
        vector = Vector("int", size)
        if depth <= 0 or self.dice.chance(0.2):
            found = self.dice.chance(0.85) and self.read(("int", "uint", "bool"), size, depth)
            lanes = (self.dice.choice((0, 1, -1, 2, 3, 4, 7, -5, 16, 100)) for _ in range(size))
            return found or f"{vector}({', '.join(map(str, lanes))})"
        a, b = self.ints(size, depth - 1), self.ints(size, depth - 1)
        unsigned = Vector("uint", size)
        choice = self.dice.choice
        return self.dice.one_of(
            lambda: f"({a} {choice('+-*')} {b})",
            lambda: f"({a} {choice('+-&|^')} {b})",
            lambda: f"({a} * {choice((0, 1, 2, 3, 8, 37))} + {b})",
            lambda: f"({a} {choice(('<<', '>>'))} ({b} & 7))",
            lambda: f"(({a} & 255) {choice('/%')} (({b} & 7) + 1))",
            lambda: f"({a} / {choice((1, 2, 3, 4))})",
            lambda: f"{vector}({unsigned}({a}) {choice(('/', '%', '>>'))} {choice((1, 2, 5, 8))}u)",
            lambda: f"{choice(('min', 'max'))}({a}, {b})",
            lambda: f"{vector}({choice(('min', 'max'))}({unsigned}({a}), {unsigned}({b})))",
            lambda: f"{choice(('-', '~', 'sign', 'bitCount', 'findLSB'))}({a})",
            lambda: f"({self.condition(depth - 1)} ? {a} : {b})",
            lambda: f"{vector}({self._exact_floats(size)} * 16.0)",
        )

    def _exact_floats(self, size: int) -> str:
        return self.read(("float",), size, 0, exact=True) or self.float_constant(size).text

    def condition(self, depth: int) -> str:
        choice = self.dice.choice
        if depth > 1 and self.dice.chance(0.3):
            operator = choice(("&&", "||", "^^", "&& !"))
            return f"({self.condition(depth - 1)} {operator} {self.condition(depth - 1)})"
        size = self.dice.randint(2, 4)
        a = self.ints(1, depth - 1)
        return self.dice.one_of(
            lambda: f"({a} {choice(COMPARISONS)} {self.ints(1, 0)})",
            lambda: f"(({a} & {choice((1, 2, 3))}) {choice(('==', '!='))} 0)",
            lambda: f"(uint({a}) {choice(COMPARISONS)} uint({self.ints(1, 0)}))",
            lambda: f"({self._exact_floats(1)} {choice(COMPARISONS)} {self._exact_floats(1)})",
            lambda: f"{choice(('any', 'all'))}({self.value(Vector('bool', size), 1)})",
            lambda: self.read(("bool",), 1, 0) or f"({a} > 1)",
        )
