"""Random C expressions without undefined behaviour.

Each integer expression knows its range. Arithmetic stays signed where the range allows, so that the
IR has wrap flags, and is otherwise done in an unsigned type.
"""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random


@dataclass(frozen=True)
class Type:
    name: str
    bits: int
    low: int = 0
    high: int = 0

    @property
    def is_float(self) -> bool:
        return self.high == 0


def signed(bits: int) -> Type:
    return Type(f"int{bits}_t", bits, -(1 << bits - 1), (1 << bits - 1) - 1)


def unsigned(bits: int) -> Type:
    return Type(f"uint{bits}_t", bits, 0, (1 << bits) - 1)


INT = signed(32)
FLOATS = [Type("float", 32), Type("double", 64)]
INTEGERS = [kind(bits) for bits in (8, 16, 32, 64) for kind in (signed, unsigned)]


@dataclass(frozen=True)
class Value:
    text: str
    type: Type
    low: int = 0
    high: int = 0


def anything(text: str, type: Type) -> Value:
    return Value(text, type, type.low, type.high)


def ranged(text: str, type: Type, low: int, high: int) -> Value:
    fits = type.low <= low and high <= type.high
    return Value(text, type, low, high) if fits else anything(text, type)


def number(value: int) -> Value:
    return Value(str(value) if value >= 0 else f"({value})", INT, value, value)


def convert(value: Value, to: Type) -> Value:
    if value.type == to:
        return value
    if value.type.is_float and not to.is_float:
        text = value.text
        return Value(f"({to.name})({text} > 0 && {text} < 127 ? {text} : 0)", to, 0, 126)
    return ranged(f"({to.name}){value.text}", to, value.low, value.high)


def balance(left: Value, right: Value) -> tuple[Value, Value]:
    """C's usual arithmetic conversions, written out."""
    to = max(INT, left.type, right.type, key=lambda type: (type.is_float, type.bits, type.high))
    return convert(left, to), convert(right, to)


def arithmetic(operator: str, left: Value, right: Value) -> Value:
    left, right = balance(left, right)
    type = left.type
    if type.is_float:
        return Value(f"({left.text} {operator} {right.text})", type)
    corners = [
        {"+": a + b, "-": a - b, "*": a * b}[operator]
        for a in (left.low, left.high)
        for b in (right.low, right.high)
    ]
    if type.low < 0 and not type.low <= min(corners) <= max(corners) <= type.high:
        return convert(arithmetic(operator, convert(left, unsigned(type.bits)), right), type)
    return ranged(f"({left.text} {operator} {right.text})", type, min(corners), max(corners))


def masked(value: Value, mask: int) -> Value:
    value, _ = balance(convert(value, INT) if value.type.is_float else value, number(0))
    return Value(f"({value.text} & {mask})", value.type, 0, mask)


def shifted(value: Value, by: int) -> Value:
    return Value(f"({value.text} >> {by})", value.type, value.low >> by, value.high >> by)


def choice(condition: str, left: Value, right: Value) -> Value:
    left, right = balance(left, right)
    return Value(
        f"({condition} ? {left.text} : {right.text})",
        left.type,
        min(left.low, right.low),
        max(left.high, right.high),
    )


class Expressions:
    def __init__(self, random: Random, leaf: Callable[[], Value]) -> None:
        self.random = random
        self.leaf = leaf

    def constant(self) -> Value:
        return number(self.random.choice([0, 1, 1, 2, 3, 5, 7, 10, 31, 64, 100, 255, -1, -3, -128]))

    def comparison(self) -> str:
        return self.random.choice(["<", ">", "<=", ">=", "<", ">", "==", "!="])

    def condition(self, depth: int = 1) -> str:
        if depth and self.random.random() < 0.2:
            joint = self.random.choice(["&&", "||"])
            return f"({self.condition(0)} {joint} {self.condition(0)})"
        left = self.value(depth)
        if self.random.random() < 0.15:
            return masked(left, self.random.choice([1, 2, 3, 8])).text
        left, right = balance(left, self.operand(0))
        return f"{left.text} {self.comparison()} {right.text}"

    def operand(self, depth: int) -> Value:
        return self.constant() if self.random.random() < 0.35 else self.value(depth)

    def value(self, depth: int = 2) -> Value:
        if depth == 0 or self.random.random() < 0.25:
            return self.leaf()
        left, right = self.value(depth - 1), self.operand(depth - 1)
        way = self.random.randrange(10)
        if way < 4:
            result = arithmetic(self.random.choice("++--*"), left, right)
            # Averages and fixed-point products need the bits that overflow their operands' type.
            scales = result.type.bits > left.type.bits and not result.type.is_float
            return shifted(result, self.random.choice([1, 2, 8])) if scales and way % 2 else result
        if way == 4:
            return choice(self.condition(0), left, right)
        left, right = balance(left, right)
        if way == 5:
            return choice(f"{left.text} {self.comparison()} {right.text}", left, right)
        if left.type.is_float:
            return self.on_floats(left, right)
        return self.on_integers(left, right)

    def in_odd_width(self, left: Value, right: Value) -> Value:
        bits = self.random.choice([3, 12, 24, 40, 100])
        odd = f"(unsigned _BitInt({bits}))"
        result = f"({odd}{left.text} {self.random.choice('++-*^')} {odd}{right.text})"
        sign = self.random.choice(["", f"(_BitInt({bits}))"])
        return anything(f"({left.type.name}){sign}{result}", left.type)

    def on_floats(self, left: Value, right: Value) -> Value:
        suffix = "f" if left.type.bits == 32 else ""
        function = "__builtin_" + self.random.choice(["fabs", "sqrt", "floor"]) + suffix
        forms = [f"(-{left.text})", f"({left.text} / {right.text})", f"{function}({left.text})"]
        return Value(self.random.choice(forms), left.type)

    def on_integers(self, left: Value, right: Value) -> Value:
        type = left.type
        way = self.random.randrange(9)
        if way == 0:
            return masked(left, self.random.choice([1, 7, 15, 255, 1023]))
        if way == 1:
            return anything(f"({left.text} {self.random.choice('&|^')} {right.text})", type)
        if way == 2:
            return shifted(left, self.random.randrange(1, 12))
        if way == 3:
            left = convert(left, unsigned(type.bits))
            shift = self.random.choice(["<<", ">>"])
            return anything(f"({left.text} {shift} {masked(right, 15).text})", left.type)
        if way == 4:
            left, by_value = balance(left, arithmetic("+", masked(right, 127), number(1)))
            text = f"({left.text} {self.random.choice('/%')} {by_value.text})"
            return Value(text, left.type, min(left.low, 0), max(left.high, 0))
        if way == 5 and left.low > INT.low and left.high <= INT.high:
            return Value(f"__builtin_abs((int){left.text})", INT, 0, max(-left.low, left.high))
        if way == 6:
            return Value(f"({self.condition(0)} ? 1 : 0)", INT, 0, 1)
        if way == 7:
            return self.in_odd_width(left, right)
        return convert(left, self.random.choice(INTEGERS))
