"""Writes the IR's opcodes and enumerations from SPIR-V's JSON grammars.

Usage: generate_grammar.py CORE_GRAMMAR GLSL_GRAMMAR HEADER SOURCE
"""

import json
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Json = dict[str, Any]

# The operations that the region tree adds to SPIR-V's. module.h describes them.
OWN_OPS = [
    "Alias",
    "Parameter",
    "Result",
    "If",
    "Loop",
    "Yield",
    "BreakLoop",
    "BreakSwitch",
    "Continue",
]
ENUMERATIONS = [
    "BuiltIn",
    "Capability",
    "Decoration",
    "Dim",
    "ExecutionMode",
    "ExecutionModel",
    "ImageFormat",
    "StorageClass",
]
# Operand kinds whose shape their category does not give. op.h explains the letters.
SHAPES = {
    "ImageOperands": "lV",
    "MemoryAccess": "m",
    "LiteralString": "L",
    "LiteralContextDependentNumber": "L",
    "LiteralSpecConstantOpInteger": "l",
}


@dataclass
class Op:
    name: str
    opcode: int = 0
    glsl_number: int = 0
    has_type: bool = False
    has_result: bool = False
    operands: str = ""


def operand_shape(operand: Json) -> str:
    kind: str = operand["kind"]
    if kind in ("IdResultType", "IdResult"):
        return ""
    if kind in SHAPES:
        return SHAPES[kind]
    letter = "v" if kind.startswith("Id") else "l"
    return letter.upper() if operand.get("quantifier") == "*" else letter


def read_ops(core: Json, glsl: Json) -> list[Op]:
    ops: dict[int, Op] = {}
    for entry in core["instructions"]:
        operands = entry.get("operands", [])
        kinds = [operand["kind"] for operand in operands]
        op = Op(
            entry["opname"].removeprefix("Op"),
            opcode=entry["opcode"],
            has_type="IdResultType" in kinds,
            has_result="IdResult" in kinds,
            operands="".join(map(operand_shape, operands)),
        )
        ops.setdefault(op.opcode, op)  # Later entries are other names for the same opcode.
    ext_inst = next(op.opcode for op in ops.values() if op.name == "ExtInst")
    extended = [
        Op(entry["opname"], ext_inst, entry["opcode"], True, True, "V")
        for entry in glsl["instructions"]
    ]
    return [*ops.values(), *extended, *map(Op, OWN_OPS)]


def read_enumerants(core: Json, kind: str) -> dict[str, int]:
    entry = next(entry for entry in core["operand_kinds"] if entry["kind"] == kind)
    return {
        (kind if item["enumerant"][0].isdigit() else "") + item["enumerant"]: item["value"]
        for item in entry["enumerants"]
    }


def header_lines(core: Json, ops: list[Op]) -> list[str]:
    lines = ["enum class Op : uint16_t {", *(f"  {op.name}," for op in ops), "};"]
    lines.append(f"inline constexpr size_t kOpCount = {len(ops)};")
    lines.append(f"inline constexpr Op kFirstGlslOp = Op::{first_glsl_op(ops).name};")
    for kind in ENUMERATIONS:
        lines.append(f"enum class {kind} : uint32_t {{")
        lines += [f"  {name} = {value}," for name, value in read_enumerants(core, kind).items()]
        lines += ["};", f"std::span<const Enumerant> EnumerantsOf({kind});"]
    return lines


def first_glsl_op(ops: list[Op]) -> Op:
    return next(op for op in ops if op.glsl_number == 1)


def source_lines(core: Json, ops: list[Op]) -> list[str]:
    lines = ["const OpGrammar kOpGrammar[kOpCount] = {"]
    for op in ops:
        flags = f"{str(op.has_type).lower()}, {str(op.has_result).lower()}"
        lines.append(f'  {{"{op.name}", "{op.operands}", {op.opcode}, {op.glsl_number}, {flags}}},')
    lines += ["};", "Op OpFromSpirv(uint32_t opcode) {", "  switch (opcode) {"]
    lines += [
        f"    case {op.opcode}: return Op::{op.name};"
        for op in ops
        if op.opcode and not op.glsl_number
    ]
    lines += ["    default: return Op::Nop;", "  }", "}"]
    for kind in ENUMERATIONS:
        lines.append(f"std::span<const Enumerant> EnumerantsOf({kind}) {{")
        lines.append("  static constexpr Enumerant kAll[] = {")
        lines += [f'    {{"{name}", {n}}},' for name, n in read_enumerants(core, kind).items()]
        lines += ["  };", "  return kAll;", "}"]
    return lines


def write(path: str, prologue: str, lines: list[str]) -> None:
    body = "\n".join(lines)
    Path(path).write_text(f"{prologue}\nnamespace glsl_link::ir {{\n{body}\n}}\n")


def main(core_path: str, glsl_path: str, header: str, source: str) -> None:
    core = json.loads(Path(core_path).read_bytes())
    ops = read_ops(core, json.loads(Path(glsl_path).read_bytes()))
    enumerant = "struct Enumerant { const char* name; uint32_t value; };"
    includes = "#pragma once\n#include <cstddef>\n#include <cstdint>\n#include <span>"
    write(header, includes, [enumerant, *header_lines(core, ops)])
    write(source, '#include "ir/op.h"', source_lines(core, ops))


if __name__ == "__main__":
    main(*sys.argv[1:])
