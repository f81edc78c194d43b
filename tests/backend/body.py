"""The statements of one kernel, with the random choices that all its parts share."""

import random
from collections.abc import Callable, Sequence
from typing import TypeVar

from lane_types import INTEGERS, Type, Value

Choice = TypeVar("Choice")


class Body:
    """Each value has a statement of its own, so that a kernel can be shrunk line by line."""

    def __init__(self, source: random.Random, read: Callable[[Type], str]) -> None:
        self.random = source
        # Gives an expression for a new input, if it can of about this type.
        self.read = read
        self.lines: list[str] = []
        self.values: list[Value] = []
        self.conditions: list[str] = []
        # How often a condition is one that is in use already, so that a mask has several readers.
        self.reuse = 0.35

    def pick(self, *choices: Choice) -> Choice:
        return self.random.choice(choices)

    def among(self, choices: Sequence[Choice]) -> Choice:
        return self.random.choice(choices)

    def chance(self, odds: float) -> bool:
        return self.random.random() < odds

    def between(self, low: int, high: int) -> int:
        return self.random.randint(low, high)

    def let(self, type: Type, text: str) -> Value:
        value = Value(f"t{len(self.values)}", type)
        self.lines.append(f"{type} {value} = {text};")
        self.values.append(value)
        return value

    def input(self, type: Type) -> Value:
        return self.let(type, self.read(type))

    def other(self, like: Value) -> Value:
        """A second operand of the same type."""
        known = [value for value in self.values if value.type == like.type and value != like]
        return self.among(known) if known and self.chance(0.4) else self.input(like.type)

    def operand(self, like: Value) -> str:
        return self.constant(like.type) if self.chance(0.3) else str(self.other(like))

    def bit_pattern(self, bits: int) -> int:
        """Mostly the numbers that back ends have rules for, and their neighbours."""
        length = self.between(1, bits)
        field = (1 << length) - 1 << self.between(0, bits - length)
        edge = (1 << self.among([k for k in (7, 8, 15, 16, 31, 32, 63) if k <= bits] or [bits]))
        by_bytes = int.from_bytes(bytes(self.pick(0, 255) for _ in range(8)), "little")
        number = self.pick(field, ~field, (1 << length) - 1, 1 << length - 1, edge, edge - 1, -edge,
                           by_bytes, self.between(-2, 9), self.random.getrandbits(bits))
        return number % (1 << bits)

    def constant(self, type: Type) -> str:
        if type.is_float:
            return f"({type})" + self.pick("0.0", "-0.0", "1", "-1", "0.5", "2", "3.25", "255",
                                           "-128", "32767", "1e10", "__builtin_inf()")
        return type.literal(self.bit_pattern(min(type.bits, 64)))

    def count(self, bits: int) -> int:
        """A shift's count."""
        usual = [k for k in (1, 7, 8, 14, 15, 16, 17, 24, 31, 32, 33, 48, bits - 1) if k < bits]
        return self.among(usual) if self.chance(0.6) else self.between(1, bits - 1)

    def relation(self) -> str:
        return self.pick("==", "!=", "<", "<=", ">", ">=")

    def counter_test(self) -> str:
        """In a loop of known length this is a constant mask, perhaps with a whole register off."""
        return self.pick(f"(i & {1 << self.between(0, 4)}) == 0", f"i < {self.between(1, 17)}",
                         f"i < {self.pick(4, 8)}", f"i % {self.between(3, 8)} < 2",
                         f"(int)i & {self.pick(1, 3, 7)}", f"i % 16 == {self.between(0, 9)}")

    def test(self) -> str:
        if self.chance(0.15):
            return self.counter_test()
        x = self.among(self.values) if self.chance(0.5) else self.input(self.among(INTEGERS))
        if x.type.is_float or self.chance(0.4):
            return f"{x} {self.relation()} {self.operand(x)}"
        return self.pick(f"({x.type.signed}){x} < 0", f"({x.type.signed}){x} >= 0", f"{x} == 0",
                         f"{x} != 0", f"{x} & 1", f"{x} >> {self.count(x.type.bits)} & 1",
                         f"({x} & {self.constant(x.type)}) == 0")

    def condition(self) -> str:
        if self.conditions and self.chance(self.reuse):
            return self.pick("", "", "!") + self.among(self.conditions)
        text = f"({self.test()})"
        while self.chance(0.3):
            text = f"(!!{text} {self.pick('&', '&&', '|', '||', '^')} !!({self.test()}))"
        if self.chance(0.25):
            text = f"({self.counter_test()} {self.pick('&&', '&&', '||')} {text})"
        self.conditions.append(text)
        return text
