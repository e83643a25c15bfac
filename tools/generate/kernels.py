"""Random compute programs for a back end: numbers of every width, in every kind of memory, under
divergent and uniform control flow.

Every result is exact, and the same for any size of subgroup. Floats hold small multiples of 1/8.
"""

from tools.generate.dice import Dice
from tools.generate.expressions import COMPARISONS
from tools.generate.statements import NEEDED

INTEGER_BITS = {f"{sign}int{bits}_t": bits for bits in (8, 16, 32, 64) for sign in ("", "u")}
TYPES = (*INTEGER_BITS, *("int32_t", "uint32_t") * 3)
FLOATS = ("float16_t", "float", "float", "float", "double")
FACTORS = ("0.375", "0.375", "3.0", "3.0", "0.5", "1.0", "2.0")
EDGES = (0, 1, 2, 3, 7, 64, 65, 127, 128, 255, 0x7FFF, 0x8000, 123456, 2**31, 2**32, 2**63)
DEEPEST_NESTING = 3

HEAD = """#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_vote : require
layout(local_size_x = 72) in;
layout(constant_id = 0) const uint kSpecial = 0x9e3779b9u;
layout(constant_id = 1) const int kSigned = -123457;
layout(binding = 0) buffer Results { uvec2 results[144]; uint owned[144][9]; };
layout(binding = 1) uniform Uniforms { uvec4 given[300]; };
shared uint nearby[72][5];
const uint kTable[11] = {3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 70000};
uint own = gl_LocalInvocationIndex, place = gl_GlobalInvocationID.x, sum = 0u;
uint few[3] = {1, 2, 3}, many[40];
// In halves, which no tolerance for floats can blur.
void observe(uint64_t x) {
  sum = sum * 31u + uint(x) + uint(x >> 32) * 7u;
  results[place] = uvec2(sum & 0xffffu, sum >> 16);
}
void main() {
  for (uint at = 0u; at < 40u; ++at) many[at] = nearby[own][at % 5u] = at * place;"""


class _Kernel:
    def __init__(self, dice: Dice) -> None:
        self.lines = (HEAD + NEEDED).splitlines()
        self._dice = dice
        self._variables: list[tuple[str, str]] = []  # Each with its type.
        self._counters: list[str] = []
        self._flags: list[str] = []
        for _ in range(dice.randint(4, 9)):
            kind, name = dice.choice(TYPES), dice.name("number")
            self._add(0, f"{kind} {name} = {self._integer(kind, 1)};")
            self._variables.append((name, kind))
        for _ in range(2):
            self._add(0, f"bool {(name := dice.name('flag'))} = {self._condition(0)};")
            self._flags.append(name)
        self._statements(0, [], dice.randint(4, 8))
        for name in [name for name, _ in self._variables] + self._flags:
            self._add(0, f"observe(uint64_t({name}));")
        self.lines.append("}")

    def _add(self, nesting: int, line: str) -> None:
        self.lines.append("  " * (nesting + 1) + line)

    def _leaf(self) -> str:
        dice = self._dice
        if self._variables and dice.chance(0.6):
            return dice.choice([name for name, _ in self._variables] + self._counters)
        return dice.one_of(
            lambda: f"(place * {dice.getrandbits(32) | 1}u)",
            lambda: f"given[{dice.choice((0, 1, 299))}].{dice.choice('xyzw')}",
            lambda: dice.choice(("own", "gl_WorkGroupID.x", "kSpecial", "kSigned")),
            lambda: f"{(dice.choice(EDGES) - dice.randint(0, 1)) % 2**64}ul",
        )

    def _cell(self, depth: int) -> str:
        """Memory that only this invocation touches."""
        array, length = self._dice.choice(
            (("few", 3), ("many", 40), ("nearby[own]", 5), ("owned[place]", 9))
        )
        return f"{array}[{self._integer('uint32_t', depth)} % {length}u]"

    def _integer(self, kind: str, depth: int) -> str:
        dice = self._dice
        if depth <= 0 or dice.chance(0.15):
            return f"{kind}({self._leaf()})"
        bits = INTEGER_BITS[kind]
        a, b = (self._integer(kind, depth - 1) for _ in range(2))
        word = self._integer(dice.choice(("int32_t", "uint32_t")), depth - 1)
        positive = f"max({b}, {kind}(1))"
        text = dice.one_of(
            lambda: f"{a} {dice.choice('+-*')} {b}",
            lambda: f"{a} {dice.choice('+&|^')} {b}",
            lambda: f"{a} {dice.choice(('<<', '>>'))} (uint({b}) % {bits}u)",
            lambda: f"{a} / {positive}",
            lambda: f"max({a}, {kind}(0)) % {positive}",
            lambda: f"{dice.choice(('min', 'max'))}({a}, {b})",
            lambda: f"{dice.choice('-~')}{a}",
            lambda: f"{self._condition(depth - 1)} ? {a} : {b}",
            lambda: self._integer(dice.choice(TYPES), depth - 1),
            lambda: f"{dice.choice(('bitCount', 'findLSB', 'findMSB', 'bitfieldReverse'))}({word})",
            lambda: f"bitfieldExtract({word}, {self._field()})",
            lambda: f"int({self._real(dice.choice(FLOATS))} * 8.0)",
            lambda: self._cell(depth - 1),
            lambda: f"kTable[uint({a}) % 11u] + given[uint({b}) % 300u].y",
            lambda: self._across_lanes(word),
        )
        return f"{kind}({text})"

    def _field(self) -> str:
        offset = self._dice.randint(0, 31)
        count = self._dice.randint(0, 32 - offset)
        return f"{offset}, {count if self._dice.chance(0.7) else f'int(own % {count + 1}u)'}"

    def _real(self, kind: str) -> str:
        dice = self._dice

        def signed(text: str) -> str:
            return dice.choice(("{}", "{}", "-{}", "abs({})")).format(text)

        x, y = (signed(f"{kind}((int({self._leaf()}) & 15) - 7)") for _ in range(2))
        factor, term = (signed(f"{kind}({dice.choice(FACTORS)})") for _ in range(2))
        return dice.choice(
            (
                f"fma({x}, {factor}, {term})",
                f"({x} * {factor} - {y})",
                f"({term} - {x} * {y})",
                f"clamp({x} * {factor} + {term}, {kind}(0), {kind}(1))",
                f"min(min({x}, {y}), {term})",
                f"floor({x} * {factor})",
            )
        )

    def _across_lanes(self, word: str) -> str:
        """Lanes are in the order of `own`, so the largest key so far is a lane's own."""
        key = f"own << 16 | uint({word}) & 0xffffu"
        return self._dice.choice(
            (
                f"subgroupInclusiveMax({key})",
                f"subgroupInclusiveMin(~({key}))",
                f"max(subgroupExclusiveMax({key}), {key})",
                "subgroupOr(given[1].x) + uint(subgroupMin(own) <= own)",
                "subgroupBroadcastFirst(given[0].z) + uint(subgroupAny(own == place % 72u))",
            )
        )

    def _condition(self, depth: int) -> str:
        dice = self._dice
        if self._flags and dice.chance(0.2):
            return dice.choice(("", "!")) + dice.choice(self._flags)
        if depth > 0 and dice.chance(0.3):
            operator = dice.choice(("&&", "||", "^^"))
            return f"({self._condition(depth - 1)} {operator} {self._condition(depth - 1)})"
        kind = dice.choice(TYPES)
        if dice.chance(0.5):
            return f"((uint({self._integer(kind, depth)}) & {dice.choice((1, 2, 5))}u) == 0u)"
        return f"({self._integer(kind, depth)} {dice.choice(COMPARISONS)} {self._integer(kind, 0)})"

    def _simple_statement(self, exits: list[str]) -> str:
        dice = self._dice
        name, kind = dice.choice(self._variables)
        atomic = dice.choice(("Add", "Max", "Xor", "Exchange"))
        target = dice.choice(("nearby[own]", "owned[place]")) + f"[{dice.randrange(5)}]"
        leave = dice.choice(exits) if exits and dice.chance(0.9) else "return"
        return dice.one_of(
            lambda: f"{name} = {self._integer(kind, 1)};",
            lambda: f"{name} = {kind}({self._across_lanes(self._leaf())});",
            lambda: f"{name} {dice.choice('+^')}= {self._integer(kind, 2)};",
            lambda: f"{dice.choice(self._flags)} = {self._condition(1)};",
            lambda: f"{self._cell(0)} = {self._integer('uint32_t', 1)} & 0xfffffu;",
            lambda: f"{name} = {kind}(atomic{atomic}({target}, uint({name}) & 0xffffu));",
            lambda: f"observe(uint64_t({name}));",
            lambda: f"if ({self._condition(1)}) {leave};" if exits else f"++{name};",
            lambda: f"if ({self._condition(0)}) {leave};" if exits else f"--{name};",
        )

    def _statements(self, nesting: int, exits: list[str], count: int) -> None:
        for _ in range(count):
            if self._dice.chance(0.6 * (1 - nesting / DEEPEST_NESTING)):
                compound = (self._branch, self._branch, self._loop, self._loop, self._switch)
                self._dice.choice(compound)(nesting, exits)
            else:
                self._add(nesting, self._simple_statement(exits))

    def _arm(self, nesting: int, exits: list[str], opening: str) -> None:
        self._add(nesting, opening)
        self._statements(nesting + 1, exits, self._dice.randint(1, 3))
        if exits and self._dice.chance(0.15):
            self._add(nesting + 1, f"{self._dice.choice(exits)};")

    def _branch(self, nesting: int, exits: list[str]) -> None:
        self._arm(nesting, exits, f"if ({self._condition(1)}) {{")
        if self._dice.chance(0.6):
            self._arm(nesting, exits, "} else {")
        self._add(nesting, "}")

    def _loop(self, nesting: int, _: list[str]) -> None:
        turn = self._dice.name("turn")
        bound = f"(uint({self._leaf()}) & 3u)"
        self._counters.append(turn)
        opening = f"for (uint {turn} = 0u; {turn} <= {bound}; ++{turn}) {{"
        self._arm(nesting, ["break", "continue"], opening)
        self._counters.pop()
        self._add(nesting, "}")

    def _switch(self, nesting: int, exits: list[str]) -> None:
        self._add(nesting, f"switch (uint({self._leaf()}) & 3u) {{")
        for label in self._dice.sample(("case 0u:", "case 1u:", "case 3u:", "default:"), 3):
            self._arm(nesting, sorted({"break", *exits}), label)
            if self._dice.chance(0.6):
                self._add(nesting + 1, "break;")
        self._add(nesting, "}")


def kernel_source(dice: Dice) -> str:
    return "\n".join([*_Kernel(dice).lines, ""])
