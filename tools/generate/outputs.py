"""What a stage does with its results: the kinds of varying that the linker looks for, and a sum
of everything that the last stage has."""

from tools.generate.expressions import Scope
from tools.generate.glsl_types import LANES, VERTEX, Variable, Vector, block_of
from tools.generate.statements import NEEDED, Body, needed_value


class OutputWriter:
    def __init__(self, body: Body, uniforms: list[Variable], inputs: list[Variable]) -> None:
        self._body = body
        self._dice = body.scope.dice
        self._uniforms = Scope(self._dice, uniforms)
        self._inputs = inputs
        self._written: list[tuple[Vector, str]] = []
        self.interpolates = False  # Blends the vertices of a patch.

    def write(self, outputs: list[Variable]) -> None:
        """Defines every lane of each."""
        for output in outputs:
            if isinstance(output.type, Vector):
                self._write_vector(output.text, output.type)
            elif not block_of(output.type) and self._dice.chance(0.25):
                self._body.add(f"{output.text} = {self._body.scope.value(output.type)};{NEEDED}")
            else:
                self.write(output.parts())

    def forget_values(self) -> None:
        """For when the locals that they name go out of scope."""
        self._written.clear()

    def _write_vector(self, text: str, vector: Vector) -> None:
        if vector.size > 1 and self._dice.chance(0.2):
            split = self._dice.randrange(1, vector.size)
            for lanes in (LANES[:split], LANES[split : vector.size]):
                self._write_vector(f"{text}.{lanes}", Vector(vector.base, len(lanes)))
            return
        computed = self._body.scope.value
        value = self._dice.one_of(
            lambda: Scope(self._dice).value(vector, 1),
            lambda: self._uniforms.value(vector, 2),
            lambda: self._copy(vector),
            lambda: self._copy(vector),
            lambda: self._duplicate(vector) or computed(vector),
            lambda: self._affine(vector) or computed(vector),
            lambda: computed(vector, 0),
            lambda: computed(vector),
        )
        self._written.append((vector, value))
        self._body.add(f"{text} = {value};{needed_value(vector)}")

    def _copy(self, vector: Vector) -> str:
        if self.interpolates and vector.base == "float":
            corner = Scope(self._dice, self._inputs, vertex=VERTEX).value(vector, 0)
            terms = (
                f"gl_TessCoord[{index}] * {corner.replace(VERTEX, str(index))}"
                for index in range(3)
            )
            return f"({' + '.join(terms)})"
        return Scope(self._dice, self._inputs, vertex=self._body.scope.vertex).value(vector, 0)

    def _duplicate(self, vector: Vector) -> str | None:
        earlier = [
            (written, value)
            for written, value in self._written
            if written.base == vector.base and (written.size > 1 or vector.size == 1)
        ]
        if not earlier:
            return None
        written, value = self._dice.choice(earlier)
        return self._uniforms.swizzle(f"({value})", written.size, vector.size)

    def _affine(self, vector: Vector) -> str | None:
        if vector.base != "float" or (earlier := self._duplicate(vector)) is None:
            return None
        scale = self._dice.choice(("0.5", "-0.375", f"(0.25 * {self._uniforms.value(vector, 0)})"))
        return f"({earlier} * {scale} + 0.5 * {self._uniforms.value(vector, 0)})"


class Observer:
    """Folds values into a vec4 and an ivec4, so that a change in any lane shows."""

    def __init__(self, body: Body, color: str, bits: str) -> None:
        self._body = body
        self._dice = body.scope.dice
        self._color = color
        self._bits = bits
        body.add(f"{color} = vec4(0.0);{NEEDED}")
        body.add(f"{bits} = ivec4(1);{NEEDED}")

    def observe(self, variables: list[Variable]) -> None:
        for variable in variables:
            for leaf, vector in variable.leaves():
                self.observe_vector(leaf.text, vector)

    def observe_vector(self, text: str, vector: Vector) -> None:
        lanes = "".join(self._dice.sample(LANES, vector.size))
        if vector.base in ("float", "double"):
            weight = self._dice.uniform(0.25, 1)
            self._body.add(
                f"{self._color}.{lanes} += {weight:.3f} * {Vector('float', vector.size)}({text});"
            )
        else:
            place = f"{self._bits}.{lanes}"
            self._body.add(f"{place} = {place} * 31 + {Vector('int', vector.size)}({text});")
