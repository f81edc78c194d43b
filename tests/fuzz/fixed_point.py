"""Random arithmetic on pixels and samples: weighted sums, roundings, clamps and packed words."""

from expressions import (
    INT,
    Type,
    Value,
    arithmetic,
    choice,
    convert,
    masked,
    number,
    ranged,
    shifted,
    signed,
    unsigned,
)
from statements import Index, Statements

NARROW = [unsigned(8), unsigned(8), signed(8), unsigned(16), signed(16)]
LIMITS = [(0, 255), (0, 255), (-128, 127), (0, 1023), (16, 235), (-32768, 32767), (0, 65535)]
WEIGHTS = [1, 1, -1, 2, 3, -5, 20, 64, 77, 127, -128, 129, 255, 257, 19077, -32768, 40000]


class FixedPoint:
    """Writes records of `count` fields, each computed from records of any size."""

    def __init__(self, kernel: Statements, base: str, records: str) -> None:
        self.kernel = kernel
        self.random = kernel.random
        self.base = base
        self.records = records
        self.sizes = [self.random.choice([1, 1, 2, 3, 4, 6, 8]) for _ in range(2)]
        self.field = 0
        for array in kernel.arrays:
            array.type = self.random.choice([*NARROW, *NARROW, unsigned(32), INT, unsigned(64)])

    def index(self, size: int, field: int) -> Index:
        return Index(f"{size} * {self.base} + {field}", f"{size}*{self.records}+{field}")

    def sample(self) -> Value:
        size = self.random.choice(self.sizes)
        near = self.random.choice([0, 0, 0, 1, 2, 3, size])
        value = self.kernel.element(False, self.index(size, self.field % size + near))
        if value.type.bits <= 16:
            return convert(value, INT)
        part = shifted(value, 8 * ((self.field + near) % (value.type.bits // 8)))
        return convert(convert(part, self.random.choice(NARROW)), INT)

    def weight(self) -> Value:
        if self.kernel.chance(0.2):
            low, step = self.random.choice([(0, 1), (-40, 9), (200, 9), (-33000, 2000)])
            return ranged(f"({low} + {step} * (int)m)", INT, low, low + 33 * step)
        return self.sample() if self.kernel.chance(0.2) else number(self.random.choice(WEIGHTS))

    def clamp(self, value: Value) -> Value:
        low, high = self.random.choice(LIMITS)
        name = f"t{len(self.kernel.lines)}"
        self.kernel.line(f"int {name} = {convert(value, INT).text};")
        # One in five is off by one, and must not be taken for a clamp.
        top = high + self.random.choice([0, 0, 0, 0, 1])
        forms = [
            f"({name} < {low} ? {low} : {name} > {high} ? {top} : {name})",
            f"((unsigned){name} - {low} > {high - low}u ? {name} < {low} ? {low} : {top} : {name})",
        ]
        if low == 0:
            forms += [
                f"({name} & ~{high} ? ~{name} >> 31 & {top} : {name})",
                f"((-({name} >= {top}) | (-({name} >= 0) & {name})) & {high})",
            ]
        return Value(self.random.choice(forms), INT, low, top)

    def value(self, depth: int) -> Value:
        if depth == 0:
            return self.sample()
        total = self.value(self.random.randrange(depth))
        if self.kernel.chance(0.6):
            total = arithmetic("*", total, self.weight())
        for _ in range(self.random.choice([0, 1, 1, 1, 2, 3, 5])):
            term = self.value(self.random.choice([0, 0, depth - 1]))
            term = arithmetic("*", term, self.weight()) if self.kernel.chance(0.5) else term
            total = arithmetic(self.random.choice("++-"), total, term)
        if self.kernel.chance(0.7):
            by = self.random.choice([1, 1, 2, 6, 7, 8, 14, 15, 16, 17, 24])
            bias = self.random.choice([0, 1 << by - 1, 1 << by - 1, 3])
            total = shifted(arithmetic("+", total, number(bias)), by)
        elif self.kernel.chance(0.3):
            by = self.random.choice([1, 4])
            low, high = min(total.low, 0), max(total.high, 0)
            total = Value(f"({total.text} >> {by} * step)", total.type, low, high)
        if self.kernel.chance(0.15):
            other = self.value(depth - 1)
            total = choice(f"{total.text} > {self.sample().text}", total, other)
        return self.clamp(total) if self.kernel.chance(0.5) else total

    def like(self, field: int, state: tuple[object, ...]) -> Value:
        self.random.setstate(state)
        self.field = field
        return self.value(self.random.choice([0, 1, 1, 1, 2]))

    def word(self, type: Type, state: tuple[object, ...]) -> Value:
        parts = [convert(masked(self.like(at, state), 255), type) for at in range(type.bits // 8)]
        text = " | ".join(f"{part.text} << {8 * at}" for at, part in enumerate(parts))
        return Value(f"({text})", type, type.low, type.high)

    def store(self) -> None:
        count = self.random.choice([1, *self.sizes, *self.sizes, 4])
        array = self.random.choice([each for each in self.kernel.arrays if each.is_output])
        are_alike = self.kernel.chance(0.7)
        state = self.random.getstate()
        for field in range(count):
            state = state if are_alike else self.random.getstate()
            index = self.index(count, field)
            array.lengths.add(index.length)
            packs = array.type == unsigned(32) and count <= 2
            value = self.word(array.type, state) if packs else self.like(field, state)
            self.kernel.assign(Value(f"{array.name}[{index.text}]", array.type), value)
