"""A whole random program: its stages, what they share, and its files."""

import json
from dataclasses import dataclass, field
from pathlib import Path

from tools.corpus.programs import MANIFEST, Program
from tools.generate.dice import LOCAL_BASES, Dice
from tools.generate.expressions import Scope
from tools.generate.glsl_types import Struct, Variable, declare
from tools.generate.interface import Varying, make_interface
from tools.generate.kernels import kernel_source
from tools.generate.stages import Resource, StageMaker, Surroundings, file_text
from tools.generate.statements import Freedom, make_function

PIPELINES = {
    "vert+frag": 66,
    "vert+geom+frag": 11,
    "vert+tesc+tese+frag": 11,
    "vert+tesc+tese+geom+frag": 4,
    "comp": 8,
    "kernel": 8,
}
# Kernels are for back ends: they have no interface to link.
DEFAULT_PIPELINES = [name for name in PIPELINES if name != "kernel"]


@dataclass
class Sources:
    name: str
    files: dict[str, str]
    options: dict[str, str] = field(default_factory=dict)
    permutations: dict[str, list[int]] = field(default_factory=dict)

    def write(self, folder: Path) -> Program:
        folder /= self.name
        folder.mkdir(parents=True, exist_ok=True)
        for name, text in self.files.items():
            (folder / name).write_text(text)
        options = tuple(f"--{name}={value}" for name, value in self.options.items())
        return Program(self.name, tuple(folder / name for name in self.files), options)


def write_corpus(folder: Path, programs: list[Sources]) -> None:
    entries = []
    for sources in programs:
        sources.write(folder)
        files = [f"{sources.name}/{name}" for name in sources.files]
        entry: dict[str, object] = {"name": sources.name, "files": files, **sources.options}
        entries.append(
            entry | {"permutations": sources.permutations} if sources.permutations else entry
        )
    (folder / MANIFEST).write_text(json.dumps({"programs": entries}, indent=1) + "\n")


def _uniform_block(dice: Dice, layout: str, is_small: bool = False) -> Resource:
    depth = 0 if is_small else 2
    fields = dice.some(1, 4, lambda: (dice.name("uniform"), dice.type(LOCAL_BASES, depth=depth)))
    block = Struct(dice.name("Uniforms"), tuple(fields), is_block=True)
    instance = dice.name("block") if dice.chance(0.7) else ""
    members = " ".join(f"{declare(member, name)};" for name, member in fields)
    prefix = f"{instance}." if instance else ""
    return Resource(
        f"layout({layout}) uniform {block} {{ {members} }} {instance};",
        [Variable(prefix + name, member, exact=True) for name, member in fields],
    )


def _loose_uniform(dice: Dice) -> Resource:
    uniform = Variable(dice.name("uniform"), dice.type(LOCAL_BASES), exact=True)
    return Resource(f"uniform {declare(uniform.type, uniform.text)};", [uniform])


def _make_resources(dice: Dice, is_opengl: bool) -> list[Resource]:
    resources = []
    for binding in range(dice.randint(1, 2)):
        layout = dice.choice(("std140", "std140", "std140, row_major"))
        resources.append(_uniform_block(dice, layout + f", binding = {binding}" * dice.chance(0.6)))
    if is_opengl:
        resources += dice.some(1, 4, lambda: _loose_uniform(dice))
    elif dice.chance(0.4):
        resources.append(_uniform_block(dice, "push_constant", is_small=True))
    if dice.chance(0.12):
        name = dice.name("picture")
        resources.append(Resource(f"uniform sampler2D {name};", samplers=[name]))
    return resources


def make_program(seed: int, pipelines: list[str] | None = None) -> Sources:
    dice = Dice(seed)
    pipelines = pipelines or DEFAULT_PIPELINES
    stages = dice.choices(pipelines, [PIPELINES[name] for name in pipelines])[0].split("+")
    name = f"random-{seed}"
    if stages == ["kernel"]:
        return Sources(name, {"main.comp": kernel_source(dice)}, {"target-env": "vulkan1.2"})
    # Mesa's OpenGL is the reference for these. Its patches wind the other way, and it has no
    # libraries.
    is_opengl = "tesc" not in stages and "comp" not in stages and dice.chance(0.12)
    around = Surroundings(dice, is_opengl, _make_resources(dice, is_opengl), [])
    files = {}
    if not is_opengl and dice.chance(0.25):
        around.library.append(make_function(Scope(dice), [], Freedom(structs=False)))
        files["library.glsl"] = file_text(dice, around.library[0].definition())

    inputs: list[Varying] = []
    for stage, consumer in zip(stages, [*stages[1:], None], strict=True):
        captured = consumer == "frag" and not is_opengl and dice.chance(0.15)
        outputs = make_interface(dice, consumer, captured) if consumer else []
        for function in around.library:
            function.call_count = 0
        files |= StageMaker(stage, around, inputs, outputs).files()
        inputs = outputs
    options = {"dialect": "opengl" if is_opengl else "vulkan"}
    options["target-env"] = dice.choice(("vulkan1.0", "vulkan1.2"))
    return Sources(name, dict(dice.sample(list(files.items()), len(files))), options)
