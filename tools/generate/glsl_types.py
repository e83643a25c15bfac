"""GLSL's types, and the variables that have them."""

from collections.abc import Iterator
from dataclasses import dataclass

VECTOR_PREFIXES = {"float": "", "int": "i", "uint": "u", "bool": "b", "double": "d"}
LANES = "xyzw"
VERTEX = "@"  # Stands for the vertex's index in the name of a per-vertex input.


@dataclass(frozen=True)
class Vector:
    base: str
    size: int = 1

    def __str__(self) -> str:
        return self.base if self.size == 1 else f"{VECTOR_PREFIXES[self.base]}vec{self.size}"


@dataclass(frozen=True)
class Matrix:
    columns: int
    rows: int

    def __str__(self) -> str:
        return f"mat{self.columns}x{self.rows}"


@dataclass(frozen=True)
class Array:
    element: "Type"
    length: int

    def __str__(self) -> str:
        return declare(self, "").replace(" ", "")


@dataclass(frozen=True)
class Struct:
    name: str
    fields: tuple[tuple[str, "Type"], ...]
    is_block: bool = False

    def __str__(self) -> str:
        return self.name


Type = Vector | Matrix | Array | Struct
INT = Vector("int")


@dataclass(frozen=True)
class Variable:
    """A variable or a part of one. Every lane of it holds a defined value."""

    text: str
    type: Type
    writable: bool = False
    exact: bool = False  # Its floats have the same bits however the program is compiled.

    def part(self, selector: str, part_type: Type) -> "Variable":
        return Variable(self.text + selector, part_type, self.writable, self.exact)

    def parts(self) -> list["Variable"]:
        match self.type:
            case Matrix(columns, rows):
                return [self.part(f"[{index}]", Vector("float", rows)) for index in range(columns)]
            case Array(element, length):
                return [self.part(f"[{index}]", element) for index in range(length)]
            case Struct(_, fields):
                return [self.part(f".{name}", field) for name, field in fields]
        return []

    def leaves(self) -> Iterator[tuple["Variable", Vector]]:
        if isinstance(self.type, Vector):
            yield self, self.type
        for part in self.parts():
            yield from part.leaves()


def declare(declared: Type, name: str) -> str:
    if isinstance(declared, Array):
        return declare(declared.element, f"{name}[{declared.length}]")
    return f"{declared} {name}"


def innermost(outer: Type) -> Type:
    return innermost(outer.element) if isinstance(outer, Array) else outer


def block_of(outer: Type) -> Struct | None:
    element = innermost(outer)
    return element if isinstance(element, Struct) and element.is_block else None


def location_count(counted: Type) -> int:
    vectors = (vector for _, vector in Variable("", counted).leaves())
    return sum(2 if vector.base == "double" and vector.size > 2 else 1 for vector in vectors)


def can_be_interpolated(checked: Type) -> bool:
    return all(vector.base == "float" for _, vector in Variable("", checked).leaves())
