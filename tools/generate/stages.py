"""One stage of a random program, spread over its files."""

import re
from dataclasses import dataclass, field, replace

from tools.generate.dice import LOCAL_BASES, Dice
from tools.generate.expressions import Scope
from tools.generate.glsl_types import (
    INT,
    Array,
    Matrix,
    Type,
    Variable,
    Vector,
    declare,
)
from tools.generate.interface import Varying, declare_inputs
from tools.generate.outputs import Observer, OutputWriter
from tools.generate.statements import NEEDED, Body, Freedom, Function, make_function

VERSION = "#version 450"
VEC4 = Vector("float", 4)
PER_VERTEX_STAGES = ("tesc", "tese", "geom")
# The generator's own names end in a number.
NAME = re.compile(r"\b(?!mat\d|[iubd]?vec\d)[A-Za-z_]+\d+\b")


@dataclass
class Resource:
    declaration: str
    variables: list[Variable] = field(default_factory=list)
    samplers: list[str] = field(default_factory=list)


@dataclass
class Surroundings:
    dice: Dice
    is_opengl: bool
    resources: list[Resource]
    library: list[Function]


def struct_definitions(dice: Dice, lines: list[str]) -> list[str]:
    """The definitions of the structs that the lines need."""
    needed = set(NAME.findall("\n".join(lines)))
    definitions: list[str] = []
    for struct in reversed(dice.structs):
        if struct.name in needed:
            fields = " ".join(f"{declare(member, name)};" for name, member in struct.fields)
            definitions.insert(0, f"struct {struct.name} {{ {fields} }};")
            needed.update(NAME.findall(fields))
    return definitions


def file_text(dice: Dice, lines: list[str]) -> str:
    return "\n".join([VERSION, *struct_definitions(dice, lines), *lines, ""])


class StageMaker:
    def __init__(
        self, stage: str, around: Surroundings, inputs: list[Varying], outputs: list[Varying]
    ) -> None:
        self._stage = stage
        self._around = around
        self._dice = dice = around.dice
        resources = [resource for resource in around.resources if dice.chance(0.7)]
        self._uniforms = [variable for resource in resources for variable in resource.variables]
        self._samplers = [sampler for resource in resources for sampler in resource.samplers]
        self._layout: list[str] = []  # What only the file with main says.
        self._declarations, self._inputs = declare_inputs(dice, inputs, stage in PER_VERTEX_STAGES)
        self._declarations += [resource.declaration for resource in resources]
        self._outputs: list[Variable] = []
        self._patch_outputs: list[Variable] = []
        for varying in outputs:
            vertex = "gl_InvocationID" if stage == "tesc" else None
            declaration, variables = varying.declare(dice, "out", vertex)
            self._declarations.append(declaration)
            (self._patch_outputs if varying.is_patch else self._outputs).extend(variables)
        self._globals = dice.some(0, 2, self._make_global)
        self._nearby: list[Function] = []
        self._elsewhere: list[Function] = []

    def files(self) -> dict[str, str]:
        main = getattr(self, f"_make_{self._stage}")()
        called = [*self._around.library, *self._elsewhere]
        prototypes = [f"{function.signature()};" for function in called]
        definitions = [line for function in self._nearby for line in function.definition()]
        lines = [*self._layout, *self._declarations, *prototypes, *definitions]
        texts = {"main": [*lines, "void main() {", *main.lines, "}"]}
        for function in self._elsewhere:
            names = set(NAME.findall("\n".join(function.body)))
            wanted = [
                line.partition(" = ")[0] + ";" if "global" in line else line
                for line in self._declarations + prototypes
                if names.intersection(NAME.findall(line))
            ]
            texts[function.name] = wanted + function.definition()
        return {
            f"{name}.{self._stage}": file_text(self._dice, text) for name, text in texts.items()
        }

    def _make_global(self) -> Variable:
        made = Variable(self._dice.name("global"), self._dice.type(LOCAL_BASES), writable=True)
        value = Scope(self._dice).value(made.type, 0)
        self._declarations.append(f"{declare(made.type, made.text)} = {value};")
        return made

    def _begin(self, shared: list[Variable], freedom: Freedom, vertex: str | None = None) -> Body:
        """Makes the stage's functions, which see `shared` too, and gives the body of main."""
        scope = Scope(self._dice, [*self._uniforms, *self._globals, *shared], self._samplers)
        within = replace(freedom, returns=True)
        for _ in range(self._dice.choice((0, 0, 1, 1, 2))):
            callees = [*self._around.library, *self._elsewhere]
            self._elsewhere.append(make_function(scope, callees, replace(within, structs=False)))
        for _ in range(self._dice.choice((0, 1, 1))):
            callees = [*self._around.library, *self._elsewhere, *self._nearby]
            self._nearby.append(make_function(scope, callees, within))
        scope = Scope(self._dice, [*self._uniforms, *self._globals, *self._inputs], self._samplers)
        scope.vertex = vertex
        return Body(scope, [*self._around.library, *self._elsewhere, *self._nearby], freedom)

    def _work(self, body: Body) -> None:
        self._dice.some(1, 2, body.local)
        body.statements(2, 5 if self._stage in ("frag", "comp") else 3)

    def _writer(self, body: Body) -> OutputWriter:
        return OutputWriter(body, self._uniforms, self._inputs)

    def _declare_attributes(self) -> None:
        types: list[Type] = [VEC4, self._dice.vector(["float"])]
        types += self._dice.some(0, 2, lambda: self._dice.vector(["float", "int", "uint"]))
        if self._dice.chance(0.15):
            types.append(self._dice.choice((Matrix(2, 3), Array(Vector("float", 2), 2))))
        is_located = self._dice.chance(0.6)
        for location, attribute in enumerate(types):
            name = self._dice.name("attribute")
            layout = f"layout(location = {location}) " if is_located else ""
            self._declarations.append(f"{layout}in {declare(attribute, name)};")
            self._inputs.append(Variable(name, attribute, exact=True))

    def _write_then_work(self, body: Body, writer: OutputWriter, reopened: list[Variable]) -> None:
        """`reopened` outputs are written first, and then are variables like any other."""
        is_first = body.freedom.returns
        writer.write(self._outputs if is_first else reopened)
        body.scope.variables += reopened
        self._work(body)
        texts = [variable.text for variable in reopened]
        rest = [output for output in self._outputs if output.text not in texts]
        writer.write([output for output in rest if not is_first or self._dice.chance(0.3)])

    def _reopen_outputs(self) -> list[Variable]:
        return [replace(it, writable=True) for it in self._outputs if self._dice.chance(0.25)]

    def _make_vert(self) -> Body:
        self._declare_attributes()
        position = self._inputs[0].text
        reopened = self._reopen_outputs()
        body = self._begin([*self._inputs, *reopened], Freedom(returns=self._dice.chance(0.25)))
        index = Variable("gl_VertexID" if self._around.is_opengl else "gl_VertexIndex", INT)
        body.scope.variables.append(index)
        self._inputs.append(index)
        if self._dice.chance(0.15):
            self._layout.append("invariant gl_Position;")
        # A position must be exact, or an edge could cross a pixel's centre.
        shift = f"vec4(vec2({body.scope.ints(2, 1)} & 1) * 0.0625, 0.0, 0.0)"
        body.add(f"gl_Position = {position} + {shift};{NEEDED}")
        self._write_then_work(body, self._writer(body), reopened)
        return body

    def _make_tesc(self) -> Body:
        self._layout.append("layout(vertices = 3) out;")
        body = self._begin([], Freedom(returns=False), "gl_InvocationID")
        body.scope.variables += [Variable("gl_InvocationID", INT), Variable("gl_PrimitiveID", INT)]
        body.add(
            f"gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;{NEEDED}"
        )
        self._work(body)
        writer = self._writer(body)
        split = self._dice.randint(1, 5)
        writer.write(self._outputs[:split])
        if self._dice.chance(0.4):
            body.add(f"barrier();{NEEDED}")
            for output in self._outputs[:split]:
                neighbour = output.text.replace("gl_InvocationID", "(gl_InvocationID + 1) % 3")
                body.scope.variables.append(Variable(neighbour, output.type))
        writer.write(self._outputs[split:])
        with body.block(f"if (gl_InvocationID == {self._dice.randrange(3)})"):
            for level in ("Outer[0]", "Outer[1]", "Outer[2]", "Inner[0]"):
                body.add(f"gl_TessLevel{level} = {self._dice.randint(1, 2)}.0;{NEEDED}")
            writer.write(self._patch_outputs)
        return body

    def _make_tese(self) -> Body:
        self._layout.append("layout(triangles, equal_spacing, ccw) in;")
        reopened = self._reopen_outputs()
        body = self._begin(reopened, Freedom(returns=self._dice.chance(0.2)))
        body.scope.variables += [
            Variable("gl_PrimitiveID", INT),
            Variable("gl_TessCoord", Vector("float", 3), exact=True),
        ]
        terms = (f"gl_TessCoord[{index}] * gl_in[{index}].gl_Position" for index in range(3))
        body.add(f"precise vec4 position = {' + '.join(terms)};")
        body.add(f"gl_Position = position;{NEEDED}")
        writer = self._writer(body)
        writer.interpolates = True
        self._write_then_work(body, writer, reopened)
        return body

    def _make_geom(self) -> Body:
        self._layout += ["layout(triangles) in;", "layout(triangle_strip, max_vertices = 3) out;"]
        body = self._begin([], Freedom(returns=False))
        self._work(body)
        writer = self._writer(body)
        # Outputs are undefined after EmitVertex, so each vertex writes them all.
        loop = "for (int corner = 0; corner < 3; ++corner)"
        for vertex in ("corner",) if self._dice.chance(0.7) else "012":
            with body.block(loop if vertex == "corner" else ""):
                body.scope.vertex = vertex
                body.scope.variables.append(Variable(f"({vertex})", INT))
                body.statements(0, 1)
                writer.write(self._outputs)
                writer.forget_values()
                body.add(f"gl_Position = gl_in[{vertex}].gl_Position;{NEEDED}")
                body.add(f"EmitVertex();{NEEDED}")
        return body

    def _observe_work(self, body: Body, observer: Observer) -> Body:
        self._work(body)
        observer.observe([variable for variable in body.scope.variables if variable.writable])
        return body

    def _make_frag(self) -> Body:
        self._layout.append("layout(location = 0) out vec4 color;")
        self._layout.append("layout(location = 1) out ivec4 bits;")
        pixel = Variable("ivec2(gl_FragCoord.xy)", Vector("int", 2))
        body = self._begin([*self._inputs, pixel], Freedom(discards=True))
        body.scope.variables += [Variable("gl_FrontFacing", Vector("bool")), pixel]
        observer = Observer(body, "color", "bits")
        observer.observe([variable for variable in self._inputs if self._dice.chance(0.85)])
        # Derivatives are defined only here, before any branch.
        for variable in self._inputs:
            vector = variable.type
            if isinstance(vector, Vector) and vector.base == "float" and self._dice.chance(0.15):
                functions = ["dFdx({})", "dFdy({} * 2.0)"]
                if "." not in variable.text:
                    functions += [
                        "interpolateAtCentroid({})",
                        "interpolateAtOffset({}, vec2(0.25))",
                    ]
                observer.observe_vector(self._dice.choice(functions).format(variable.text), vector)
        for sampler in self._samplers:
            place = body.scope.value(Vector("float", 2), 0)
            observer.observe_vector(f"texture({sampler}, {place} * 0.0625)", VEC4)
        return self._observe_work(body, observer)

    def _make_comp(self) -> Body:
        self._layout.append("layout(local_size_x = 8) in;")
        self._layout.append(
            "layout(binding = 7) buffer Results { vec4 color[16]; ivec4 bits[16]; };"
        )
        place = "gl_GlobalInvocationID.x"
        self._inputs.append(Variable(place, Vector("uint")))
        body = self._begin(self._inputs, Freedom())
        observer = Observer(body, f"color[{place}]", f"bits[{place}]")
        observer.observe(self._inputs)
        return self._observe_work(body, observer)
