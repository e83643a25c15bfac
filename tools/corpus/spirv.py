"""Reads figures from SPIR-V, sharing no code with the product that it checks."""

import subprocess
from array import array
from collections.abc import Iterator, Sequence
from enum import IntEnum
from pathlib import Path

HEADER_WORDS = 5
INPUT, OUTPUT = 1, 3
BUILT_IN, LOCATION, COMPONENT = 11, 30, 31

Cell = tuple[int, int]  # A location and a component.


class Op(IntEnum):
    LINE = 8
    EXT_INST = 12
    TYPE_INT = 21
    TYPE_FLOAT = 22
    TYPE_VECTOR = 23
    TYPE_MATRIX = 24
    TYPE_ARRAY = 28
    TYPE_STRUCT = 30
    TYPE_POINTER = 32
    CONSTANT = 43
    SPEC_CONSTANT = 50
    FUNCTION = 54
    FUNCTION_CALL = 57
    VARIABLE = 59
    LOAD = 61
    COPY_MEMORY = 63
    ACCESS_CHAIN = 65
    DECORATE = 71
    MEMBER_DECORATE = 72
    LABEL = 248
    NO_LINE = 317


# For each instruction that reads through a pointer, the first operand that can be one.
POINTER_OPERANDS: dict[int, slice] = {
    Op.LOAD: slice(2, 3),
    Op.ACCESS_CHAIN: slice(2, 3),
    Op.COPY_MEMORY: slice(1, 2),
    Op.FUNCTION_CALL: slice(3, None),
    Op.EXT_INST: slice(4, None),
}


def complaint_about(file: Path, environment: str) -> str | None:
    """What spirv-val has against the module."""
    # Whether a block may use scalar layout is a feature of the device, not of the module.
    options = ["--scalar-block-layout", "--target-env", environment.replace("opengl", "opengl4.5")]
    result = subprocess.run(["spirv-val", *options, file], capture_output=True, check=False)
    return result.stderr.decode(errors="replace").partition("\n")[0] if result.returncode else None


class Module:
    def __init__(self, path: Path) -> None:
        self.body_instructions = 0  # Without labels and line markers.
        self._types: dict[int, tuple[int, Sequence[int]]] = {}
        self._constants: dict[int, int] = {}
        self._decorations: dict[tuple[int, ...], int] = {}
        self._variables: list[Sequence[int]] = []
        self._read: set[int] = set()
        for op, operands in _instructions(array("I", path.read_bytes())):
            if self.body_instructions or op == Op.FUNCTION:
                self.body_instructions += op not in (Op.LABEL, Op.LINE, Op.NO_LINE)
                self._read.update(operands[POINTER_OPERANDS.get(op, slice(0))])
            else:
                self._declare(op, operands)

    def outputs(self) -> set[Cell]:
        """What a vertex stage declares that it writes."""
        return self._interface(OUTPUT, only_read=False)

    def inputs(self, only_read: bool = False) -> set[Cell]:
        """What a fragment stage declares."""
        return self._interface(INPUT, only_read)

    def _declare(self, op: int, operands: Sequence[int]) -> None:
        if Op.TYPE_INT <= op <= Op.TYPE_POINTER:
            self._types[operands[0]] = (op, operands[1:])
        elif op in (Op.CONSTANT, Op.SPEC_CONSTANT):
            self._constants[operands[1]] = operands[2]
        elif op == Op.VARIABLE:
            self._variables.append(operands)
        elif op == Op.DECORATE:
            self._decorations[tuple(operands[:2])] = operands[-1]
        elif op == Op.MEMBER_DECORATE:
            self._decorations[tuple(operands[:3])] = operands[-1]

    def _interface(self, storage: int, only_read: bool) -> set[Cell]:
        cells: set[Cell] = set()
        for pointer, variable, variable_storage, *_ in self._variables:
            if variable_storage == storage and (variable in self._read or not only_read):
                self._place((variable,), self._types[pointer][1][1], 0, 0, cells)
        return cells

    def _place(
        self, owner: tuple[int, ...], type_id: int, location: int, component: int, cells: set[Cell]
    ) -> int:
        """Adds the cells of a variable, member or element. Returns the next free location."""
        if (*owner, BUILT_IN) in self._decorations:
            return location
        location = self._decorations.get((*owner, LOCATION), location)
        component = self._decorations.get((*owner, COMPONENT), component)
        op, operands = self._types[type_id]
        if op == Op.TYPE_STRUCT:
            for index, member in enumerate(operands):
                location = self._place((type_id, index), member, location, 0, cells)
        elif op in (Op.TYPE_ARRAY, Op.TYPE_MATRIX):
            count = operands[1] if op == Op.TYPE_MATRIX else self._constants.get(operands[1], 1)
            for _ in range(count):
                location = self._place((), operands[0], location, component, cells)
        else:
            scalar, lanes = operands if op == Op.TYPE_VECTOR else (type_id, 1)
            end = component + lanes * (2 if self._types[scalar][1][0] == 64 else 1)
            cells.update((location + index // 4, index % 4) for index in range(component, end))
            location += (end + 3) // 4
        return location


def _instructions(words: Sequence[int]) -> Iterator[tuple[int, Sequence[int]]]:
    start = HEADER_WORDS
    while start < len(words):
        end = start + (words[start] >> 16)
        yield words[start] & 0xFFFF, words[start + 1 : end]
        start = end
