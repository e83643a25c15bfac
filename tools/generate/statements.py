"""Statements and functions: loops that end, and variables that are written before they are read."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from tools.generate.dice import LOCAL_BASES
from tools.generate.expressions import Scope
from tools.generate.glsl_types import (
    INT,
    LANES,
    Struct,
    Type,
    Variable,
    Vector,
    declare,
    innermost,
)

# Marks a line without which something would be undefined, so that reducing a program keeps it.
NEEDED = "  // needed"
DEEPEST_NESTING = 3


def needed_value(defined: Type | None) -> str:
    """Marks a needed line whose value may be replaced by any other of its type."""
    return f"{NEEDED} {defined}" if isinstance(defined, Vector) else NEEDED


@dataclass
class Function:
    name: str
    result: Type | None
    parameters: list[tuple[str, Variable]]  # Each with its qualifier.
    body: list[str] = field(default_factory=list)
    call_count: int = 0

    def signature(self) -> str:
        parameters = (f"{how} {declare(it.type, it.text)}" for how, it in self.parameters)
        return f"{self.result or 'void'} {self.name}({', '.join(parameters)})"

    def definition(self) -> list[str]:
        return [f"{self.signature()} {{", *self.body, "}"]


@dataclass(frozen=True)
class Freedom:
    """What a statement may do where it stands."""

    structs: bool = True  # Stock glslang cannot share a struct among files.
    discards: bool = False
    returns: bool = True
    result: Type | None = None
    breaks: bool = False
    continues: bool = False
    nesting: int = 0


class Body:
    def __init__(self, scope: Scope, functions: list[Function], freedom: Freedom) -> None:
        self.lines: list[str] = []
        self.scope = scope
        self.freedom = freedom
        self._dice = scope.dice
        self._functions = functions

    def add(self, line: str) -> None:
        self.lines.append("  " * (self.freedom.nesting + 1) + line)

    @contextmanager
    def block(self, opening: str, closing: str = "}", **changes: bool) -> Iterator[None]:
        self.add(f"{opening} {{".lstrip())
        scope, freedom = self.scope, self.freedom
        self.scope = scope.nested()
        self.freedom = replace(freedom, nesting=freedom.nesting + 1, **changes)  # type: ignore[arg-type]
        yield
        self.scope, self.freedom = scope, freedom
        if closing:
            self.add(closing)

    def local(self, local_type: Type | None = None) -> Variable:
        local_type = local_type or self._dice.type(LOCAL_BASES, self.freedom.structs)
        local = Variable(self._dice.name("local"), local_type, writable=True)
        self.add(f"{declare(local_type, local.text)} = {self.scope.value(local_type)};")
        self.scope.variables.append(local)
        return local

    def statements(self, low: int, high: int) -> None:
        simple = (self._assign, self._assign, self._assign, self._call, self._call, self._leave)
        compound = (self._branch, self._branch, self._loop, self._loop, self._switch, self.local)
        for _ in range(self._dice.randint(low, high)):
            nests = self._dice.chance(0.55 * (1 - self.freedom.nesting / DEEPEST_NESTING))
            self._dice.choice(compound if nests else simple)()

    def _writable(self) -> Variable:
        writable = [variable for variable in self.scope.variables if variable.writable]
        return self._dice.choice(writable) if writable else self.local()

    def _assign(self) -> None:
        target = self._writable()
        element = innermost(target.type)
        is_shareable = not isinstance(element, Struct) or (
            self.freedom.structs and not element.is_block
        )
        if not (is_shareable and self._dice.chance(0.2)):
            target = self.scope.descend(target)
        vector = target.type
        if isinstance(vector, Vector) and vector.size > 1 and self._dice.chance(0.4):
            lanes = self._dice.sample(LANES[: vector.size], self._dice.randint(1, vector.size))
            selector = "." + "".join(lanes)
            if len(lanes) == 1 and self._dice.chance(0.3):
                selector = f"[{self.scope.index(vector.size, 1)}]"
            target = target.part(selector, Vector(vector.base, len(lanes)))
        value = self.scope.value(target.type)
        base = vector.base if isinstance(vector, Vector) else None
        if base in ("int", "uint") and self._dice.chance(0.6):
            self.add(f"{target.text} {self._dice.choice('+-^')}= {value};")
        elif base == "float" and self._dice.chance(0.5):
            self.add(f"{target.text} = 0.5 * ({target.text} + {value});")
        else:
            self.add(f"{target.text} = {value};")

    def _invocation(self) -> tuple[str, Type | None] | None:
        """A call, after the declarations of any locals that its arguments need."""
        # Each call is inlined, so their number bounds the size of the program.
        functions = [function for function in self._functions if function.call_count < 3]
        if not functions:
            return None
        function = self._dice.choice(functions)
        function.call_count += 1
        arguments: list[str] = []
        free = [variable for variable in self.scope.variables if variable.writable]
        for how, parameter in function.parameters:
            if "out" not in how:
                arguments.append(self.scope.value(parameter.type, 1))
                continue
            # Results are copied back in no fixed order, so each goes to a variable of its own.
            self._dice.shuffle(free)
            for variable in free:
                if (place := self.scope.descend(variable, parameter.type)).type == parameter.type:
                    free.remove(variable)
                    break
            else:
                place = self.local(parameter.type)
            arguments.append(place.text)
        return f"{function.name}({', '.join(arguments)})", function.result

    def _call(self) -> None:
        if (invocation := self._invocation()) is None:
            return self._assign()
        call, result = invocation
        if result == INT and self._dice.chance(0.5):
            operator = self._dice.choice(("&&", "||"))
            with self.block(f"if ({self.scope.condition(1)} {operator} ({call} & 1) == 0)"):
                self._assign()
        elif result is None or self._dice.chance(0.1):
            self.add(f"{call};")
        else:
            returned = Variable(self._dice.name("returned"), result, writable=True)
            self.add(f"{declare(result, returned.text)} = {call};")
            self.scope.variables.append(returned)

    def _exits(self) -> list[str]:
        result = self.freedom.result
        exits = ["break;"] * self.freedom.breaks + ["continue;"] * self.freedom.continues
        if self.freedom.returns:
            exits.append(f"return {self.scope.value(result, 1)};" if result else "return;")
        return exits

    def _leave(self) -> None:
        if self.freedom.discards and self._dice.chance(0.3):
            self.add(f"if (({self.scope.ints(1, 1)} & 7) == 5) discard;")
        elif exits := self._exits():
            self.add(f"if ({self.scope.condition(1)}) {self._dice.choice(exits)}")

    def _arm(self) -> None:
        self.statements(1, 2)
        if self._dice.chance(0.15) and (exits := self._exits()):
            self.add(self._dice.choice(exits))

    def _branch(self) -> None:
        has_else = self._dice.chance(0.5)
        with self.block(f"if ({self.scope.condition(2)})", "" if has_else else "}"):
            self._arm()
        if has_else:
            with self.block("} else"):
                self._arm()

    def _loop(self) -> None:
        counter = self._dice.name("turn")
        is_counted = self._dice.chance(0.6)
        bound = self._dice.randint(0, 4) if is_counted else f"({self.scope.ints(1, 0)} & 3)"
        step = f"++{counter}"
        if self._dice.chance(0.2) and (invocation := self._invocation()):
            step = f"{invocation[0]}, {step}"
        opening, closing = self._dice.choice(
            (
                (f"for (int {counter} = 0; {counter} < {bound}; {step})", "}"),
                (f"for (int {counter} = 0; {counter} < {bound}; {step})", "}"),
                (f"for (int {counter} = {bound}; {counter} > 0; {counter} -= 2)", "}"),
                (f"while (({step}) <= {bound})", "}"),
                ("do", f"}} while (({step}) < {bound});"),
                ("do", "} while (false);"),
                ("while (true)", "}"),
            )
        )
        if not opening.startswith("for"):
            self.add(f"int {counter} = 0;")
        with self.block(opening, closing, breaks=True, continues=True):
            if opening == "while (true)":
                self.add(f"if (({step}) > {bound}) break;{NEEDED}")
            self.scope.variables.append(Variable(counter, INT))
            self._arm()

    def _switch(self) -> None:
        labels = [
            f"case {value}:" for value in self._dice.sample(range(4), self._dice.randint(1, 3))
        ]
        if self._dice.chance(0.7):
            labels.insert(self._dice.randint(0, len(labels)), "default:")
        with self.block(f"switch ({self.scope.ints(1, 1)} & 3)", breaks=True):
            for label in labels:
                if label != labels[-1] and self._dice.chance(0.2):
                    self.add(label)
                    continue
                with self.block(label):
                    self._arm()
                    if self._dice.chance(0.55):
                        self.add("break;")


def make_function(scope: Scope, callees: list[Function], freedom: Freedom) -> Function:
    dice = scope.dice

    def parameter() -> tuple[str, Variable]:
        how = dice.choice(("in", "in", "const in", "out", "inout"))
        parameter_type = dice.type(LOCAL_BASES, freedom.structs, depth=1)
        return how, Variable(dice.name("argument"), parameter_type, writable=how != "const in")

    result = dice.one_of(lambda: None, lambda: INT, lambda: dice.type(LOCAL_BASES, freedom.structs))
    function = Function(dice.name("function"), result, dice.some(0, 3, parameter))
    given = (variable for how, variable in function.parameters if how != "out")
    body = Body(scope.nested(*given), callees, replace(freedom, result=result))
    for how, variable in function.parameters:
        if how == "out":
            value = body.scope.value(variable.type, 1)
            body.add(f"{variable.text} = {value};{needed_value(variable.type)}")
            body.scope.variables.append(variable)
    body.statements(1, 3)
    if result:
        body.add(f"return {body.scope.value(result)};{needed_value(result)}")
    function.body = body.lines
    return function
