"""Compares what a vertex stage gives with what a fragment stage takes, in HLSL and MSL."""

import re


def members(text: str, struct: str) -> list[str]:
    match = re.search(rf"struct {struct}\n\{{\n(.*?)\}};", text, re.DOTALL)
    return [line.strip() for line in match[1].splitlines()] if match else []


def hlsl_disagreement(vertex: str, fragment: str) -> str | None:
    """Direct3D matches by position, so the varyings must come first and in the same order."""

    def varyings(signature: list[str]) -> list[str]:
        count = sum("TEXCOORD" in member for member in signature)
        return [member.replace("precise ", "") for member in signature[:count]]

    given = varyings(members(vertex, "SPIRV_Cross_Output"))
    taken = varyings(members(fragment, "SPIRV_Cross_Input"))
    return None if given == taken else f"the signatures differ: {given} and {taken}"


def msl_disagreement(vertex: str, fragment: str) -> str | None:
    def varyings(struct: list[str]) -> list[tuple[str, str]]:
        return re.findall(r"^(\w+) \w+ \[\[user\((locn\w+)\)", "\n".join(struct), re.MULTILINE)

    given = varyings(members(vertex, "main0_out"))
    taken = varyings(members(fragment, "main0_in"))
    return None if given == taken else f"the stage structs differ: {given} and {taken}"
