"""The seeded choices of one program."""

import random
from collections.abc import Callable, Sequence
from typing import TypeVar

from tools.generate.glsl_types import Array, Matrix, Struct, Type, Vector

T = TypeVar("T")

LOCAL_BASES = ("float", "float", "float", "int", "int", "uint", "bool")
VARYING_BASES = ("float",) * 6 + ("int", "int", "uint")


class Dice(random.Random):
    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.structs: list[Struct] = []
        self._name_count = 0

    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def one_of(self, *makers: Callable[[], T]) -> T:
        return self.choice(makers)()

    def some(self, low: int, high: int, make: Callable[[], T]) -> list[T]:
        return [make() for _ in range(self.randint(low, high))]

    def name(self, stem: str) -> str:
        self._name_count += 1
        return f"{stem}{self._name_count}"

    def vector(self, bases: Sequence[str]) -> Vector:
        return Vector(self.choice(bases), self.randint(1, 4))

    def type(self, bases: Sequence[str], structs: bool = True, depth: int = 2) -> Type:
        roll = self.random()
        if roll < 0.62 or depth == 0:
            return self.vector(bases)
        if roll < 0.68:
            return Matrix(self.randint(2, 3), self.randint(2, 4))
        if roll < 0.88 or not structs:
            return Array(self.type(bases, structs, depth - 1), self.randint(1, depth + 1))
        if self.structs and self.chance(0.5):
            return self.choice(self.structs)
        fields = self.some(
            1, 3, lambda: (self.name("f"), self.type(VARYING_BASES, True, depth - 1))
        )
        self.structs.append(Struct(self.name("Record"), tuple(fields)))
        return self.structs[-1]
