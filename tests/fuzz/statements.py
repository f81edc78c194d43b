"""Random statements for the body of a loop, and the arrays and variables that they use.

A statement is one line, or a block that opens and closes on lines of its own. Each is safe whatever
the others do, so a kernel stays valid when some are deleted.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from random import Random

from expressions import (
    FLOATS,
    INT,
    INTEGERS,
    Expressions,
    Type,
    Value,
    anything,
    arithmetic,
    balance,
    choice,
    convert,
    masked,
    number,
)


@dataclass
class Array:
    name: str
    type: Type
    is_output: bool
    # The array is exactly as long as the largest of these expressions of n and m.
    lengths: set[str] = field(default_factory=set)


@dataclass(frozen=True)
class Index:
    text: str
    length: str


class Statements:
    def __init__(self, random: Random) -> None:
        self.random = random
        self.types = [
            random.choice(INTEGERS + FLOATS * 3) for _ in range(random.choice([1, 1, 2, 3]))
        ]
        self.arrays = [Array(name, random.choice(self.types), name in "xy") for name in "abcxy"]
        self.variables: list[Value] = []
        self.locals: list[Value] = []
        self.lines: list[str] = []
        self.depth = 1
        self.expressions = Expressions(random, self.leaf)
        # The kernel sets how the loops at hand index an array.
        self.index: Callable[[], Index] = lambda: Index("0", "1")
        self.may_leave = False
        self.tangle = random.choice([0, 0, 0.05, 0.2])

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def line(self, text: str) -> None:
        self.lines.append("  " * self.depth + text)

    @contextmanager
    def block(self, head: str, *counters: Value) -> Iterator[None]:
        self.line(head + " {")
        self.depth += 1
        outer = self.locals
        self.locals = [*outer, *counters]
        yield
        self.locals = outer
        self.depth -= 1
        self.line("}")

    def element(self, is_output: bool, index: Index | None = None) -> Value:
        array = self.random.choice([each for each in self.arrays if each.is_output == is_output])
        index = index or self.index()
        array.lengths.add(index.length)
        return anything(f"{array.name}[{index.text}]", array.type)

    def lookup(self) -> Index:
        entries = self.random.choice([4, 16, 64, 256])
        return Index(masked(self.element(False), entries - 1).text, str(entries))

    def leaf(self) -> Value:
        if self.variables and self.chance(self.tangle):
            return self.random.choice(self.variables)
        if self.locals and self.chance(0.3):
            return self.random.choice(self.locals)
        if self.chance(0.05):
            return self.element(False, self.lookup())
        return self.element(self.chance(self.tangle))

    def variable(self, type: Type | None = None) -> Value:
        self.variables.append(
            anything(f"v{len(self.variables)}", type or self.random.choice(self.types))
        )
        return self.variables[-1]

    def assign(self, target: Value, value: Value) -> None:
        self.line(f"{target.text} = {convert(value, target.type).text};")

    def store(self) -> None:
        target = self.element(True)
        value = self.expressions.value()
        self.assign(target, arithmetic("+", target, value) if self.chance(0.2) else value)

    def declare(self) -> Value:
        value = self.expressions.value()
        name = f"t{len(self.lines)}"
        self.line(f"{value.type.name} {name} = {value.text};")
        self.locals.append(Value(name, value.type, value.low, value.high))
        return self.locals[-1]

    def combine(self, total: Value) -> None:
        term = convert(self.expressions.value(1), total.type)
        way = self.random.randrange(7)
        if not total.type.is_float and self.chance(0.08):
            self.assign(total, self.expressions.in_odd_width(total, term))
        elif way < 3:
            self.assign(total, arithmetic(self.random.choice("+++-*"), total, term))
        elif way == 3:
            left, right = balance(term, total)
            test = f"{left.text} {self.random.choice(['<', '>', '<=', '>='])} {right.text}"
            self.assign(total, choice(test, term, total))
        elif way == 4 and not total.type.is_float:
            self.line(f"{total.text} {self.random.choice('&|^^')}= {term.text};")
        elif way == 5:
            self.assign(total, arithmetic("+", arithmetic("*", total, number(31)), term))
        else:
            self.assign(total, term)

    def carry(self) -> None:
        reuses = self.variables and self.chance(0.15)
        total = self.random.choice(self.variables) if reuses else self.variable()
        use = self.random.randrange(6)
        if use == 0:
            self.assign(self.element(True), total)
        self.combine(total)
        if use == 1:
            self.assign(self.element(True), total)
        elif use == 2:
            self.combine_with(total)

    def combine_with(self, term: Value) -> None:
        total = self.variable(term.type)
        self.assign(total, arithmetic("+", total, term))

    def argmin(self) -> None:
        key = self.declare()
        best = self.variable(key.type)
        with self.block(
            f"if ({key.text} {self.random.choice(['<', '>', '<=', '>='])} {best.text})"
        ):
            self.assign(best, key)
            self.assign(self.variable(INT), self.random.choice(self.locals))

    def histogram(self) -> None:
        cell = self.element(True, self.lookup())
        self.assign(cell, arithmetic("+", cell, self.expressions.operand(0)))

    def branch(self) -> None:
        with self.block(f"if ({self.expressions.condition()})"):
            self.several(2)
        if self.chance(0.4):
            with self.block("else"):
                self.several(2)

    def switch(self) -> None:
        with self.block(f"switch ({masked(self.leaf(), 3).text})"):
            for case in self.random.sample(range(4), 3):
                with self.block(f"case {case}:"):
                    self.store()
                    if self.chance(0.8):
                        self.line("break;")

    def leave(self) -> None:
        left, right = balance(self.expressions.value(1), number(self.random.choice([7, 33, 99])))
        way = self.random.choice(["break", "goto done", "continue"])
        self.line(f"if ({left.text} {self.random.choice(['==', '==', '>'])} {right.text}) {way};")

    def inner_loop(self) -> None:
        name = f"j{self.depth}"
        total = anything(f"s{len(self.lines)}", self.random.choice(self.types))
        self.line(f"{total.type.name} {total.text} = {self.random.randrange(3)};")
        bound = self.random.choice(["m", "3", masked(self.leaf(), 7).text])
        outer = self.index

        def inner_index() -> Index:
            if self.chance(0.3):
                return Index(name, "max(m,7)")
            index = outer()
            return (
                Index(f"{index.text} + {name}", f"{index.length}+max(m,7)")
                if self.chance(0.5)
                else index
            )

        with self.block(
            f"for (int {name} = 0; {name} < (int){bound}; {name}++)", Value(name, INT, 0, 64)
        ):
            self.index = inner_index
            self.combine(total)
            if self.chance(0.3):
                self.line(f"if ({self.expressions.condition()}) break;")
            if self.chance(0.2):
                self.store()
            self.index = outer
        self.locals.append(total)
        self.assign(self.element(True), total)

    def several(self, most: int) -> None:
        kinds: list[Callable[[], object]] = [self.store] * 5 + [self.carry] * 4 + [self.declare] * 2
        kinds += (
            [self.argmin] + [self.histogram] * self.chance(0.3) + [self.leave] * self.may_leave * 3
        )
        if self.depth < 4:
            kinds += [self.branch] * 3 + [self.inner_loop] + [self.switch] * self.chance(0.3)
        for _ in range(self.random.randint(1, most)):
            self.random.choice(kinds)()
