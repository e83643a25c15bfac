"""Reads piglit's shader_test files, and says how to link their shaders."""

import os
import re
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
COMPILE_ERROR, LINK_ERROR, TARGET_ERROR = 2, 3, 4  # Exit statuses.
SUFFIXES = {
    "vertex shader": "vert",
    "tessellation control shader": "tesc",
    "tessellation evaluation shader": "tese",
    "geometry shader": "geom",
    "fragment shader": "frag",
    "compute shader": "comp",
}
PASSTHROUGH = "vertex shader passthrough"
PASSTHROUGH_SOURCE = """\
#if __VERSION__ < 130
attribute vec4 piglit_vertex;
#else
in vec4 piglit_vertex;
#endif
void main() { gl_Position = piglit_vertex; }
"""


@dataclass
class Section:
    name: str  # "vertex shader"; empty for the comments before the first one.
    text: str = ""


@dataclass
class Shader:
    stage: str  # A file suffix, such as "vert".
    source: str


@dataclass
class ShaderTest:
    sections: list[Section] = field(default_factory=list)

    def lines_of(self, name: str) -> list[str]:
        text = "".join(section.text for section in self.sections if section.name == name)
        lines = (line.strip() for line in text.splitlines())
        return [line for line in lines if line and not line.startswith("#")]

    @property
    def requirements(self) -> list[str]:
        return self.lines_of("require")

    @property
    def commands(self) -> list[str]:
        return self.lines_of("test")

    @property
    def version_line(self) -> str:
        """What piglit puts before a shader that names no version."""
        for requirement in self.requirements:
            if match := re.match(r"GLSL( ES)? *>= *(\d)\.(\d\d?)", requirement):
                number = match[2] + match[3].ljust(2, "0")
                return f"#version {number}{' es' if match[1] and number != '100' else ''}\n"
        return ""

    @property
    def shaders(self) -> list[Shader]:
        shaders = []
        for section in self.sections:
            if section.name == PASSTHROUGH:
                shaders.append(Shader("vert", self.version_line + PASSTHROUGH_SOURCE))
            elif section.name in SUFFIXES:
                version = "" if "#version " in section.text else self.version_line
                shaders.append(Shader(SUFFIXES[section.name], version + section.text))
        return shaders

    def write_programs(self, folder: Path) -> list[list[str]]:
        """Writes the shaders into `folder`, and returns glsl-link's arguments for each program."""
        stages: dict[str, list[str]] = {}
        for index, shader in enumerate(self.shaders):
            file = folder / f"{index}.{shader.stage}"
            file.write_text(shader.source, encoding="latin-1")
            stages.setdefault(shader.stage, []).append(str(file))
        if "SSO ENABLED" in self.requirements:
            return [["--dialect=opengl", "--separable", *files] for files in stages.values()]
        separable = ["--separable"] if "SEPARABLE PROGRAM ENABLED" in self.requirements else []
        files = [file for stage in stages.values() for file in stage]
        return [["--dialect=opengl", *separable, *files]]


def parse(path: Path) -> ShaderTest:
    test = ShaderTest([Section("")])
    # Latin-1 passes any byte through.
    for line in path.read_text(encoding="latin-1").splitlines(keepends=True):
        if match := re.match(r"\[([a-z ]+)\]", line):
            test.sections.append(Section(match[1]))
        else:
            test.sections[-1].text += line
    return test


def find_piglit() -> Path:
    """The folder of Debian's piglit package that holds tests/ and bin/."""
    folder = min(Path("/usr/lib").glob("*/piglit"), default=None)
    if folder is None:
        raise SystemExit("conformance: Debian's piglit package is not installed")
    return folder


def run_glsl_link(arguments: list[str]) -> subprocess.CompletedProcess[str]:
    command = os.environ.get("GLSL_LINK", str(ROOT / "bazel-bin/cli/glsl-link"))
    return subprocess.run(
        [command, *arguments], capture_output=True, check=False, errors="replace", timeout=120
    )
