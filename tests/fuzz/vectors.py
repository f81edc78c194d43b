"""Random statements on vector types: shuffles, inserts, negations and arithmetic."""

from expressions import FLOATS, unsigned
from statements import Index, Statements

NAMES = "pqrs"


class Vectors:
    """Four variables of one vector type. Integer lanes are unsigned, so that nothing overflows."""

    def __init__(self, body: Statements) -> None:
        self.body = body
        self.random = body.random
        self.type = self.random.choice(FLOATS * 2 + [unsigned(bits) for bits in (8, 16, 32, 64)])
        self.lanes = self.random.choice([2, 4, 4, 8, 8, 16])
        for array in body.arrays:
            array.type = self.type
        size = self.lanes * self.type.bits // 8
        body.line(f"typedef {self.type.name} V __attribute__((vector_size({size}), aligned(1)));")
        for name in NAMES:
            body.line(f"V {name} = {self.in_memory(False, '0', '1')};")

    def in_memory(self, is_output: bool, position: str, count: str) -> str:
        first = Index(f"{self.lanes} * {position}", f"{self.lanes}*{count}")
        return f"*({'' if is_output else 'const '}V *)&{self.body.element(is_output, first).text}"

    def name(self) -> str:
        return self.random.choice(NAMES)

    def lane(self) -> str:
        return f"{self.name()}[{self.random.randrange(self.lanes)}]"

    def order(self) -> list[int]:
        lanes = range(self.lanes)
        turn = self.random.randrange(self.lanes)
        return self.random.choice(
            [
                [*reversed(lanes)],
                [lane ^ 1 for lane in lanes],
                [lane + turn for lane in lanes],
                [turn for _ in lanes],
                [lane + self.lanes * self.random.randrange(2) for lane in lanes],
                [self.random.randrange(2 * self.lanes) for _ in lanes],
            ]
        )

    def value(self, depth: int) -> str:
        if depth == 0:
            return self.name()
        left, right = self.value(depth - 1), self.value(self.random.randrange(depth))
        operator = self.random.choice("+--*" if self.type.is_float else "+--*&^")
        shuffle = f"__builtin_shufflevector({left}, {right}, {str(self.order())[1:-1]})"
        return self.random.choice([shuffle, shuffle, f"({left} {operator} {right})", f"(-{left})"])

    def mix(self) -> None:
        for _ in range(self.random.randint(1, 6)):
            if self.body.chance(0.3):
                self.body.line(f"{self.lane()} = {self.random.choice(['', '-'])}{self.lane()};")
            else:
                self.body.line(f"{self.name()} = {self.value(self.random.randint(1, 3))};")

    def add_row(self, position: str, count: str) -> None:
        self.body.line(f"{self.name()} += {self.in_memory(False, position, count)};")

    def store(self) -> None:
        for position in range(2):
            self.body.line(f"{self.in_memory(True, str(position), '2')} = {self.value(1)};")
