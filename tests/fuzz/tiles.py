"""Random nests over small tiles, whose rows may run backward, coincide or overlap."""

from expressions import INT, Value, anything, arithmetic, convert, ranged, signed, unsigned
from statements import Index, Statements

# The sizes up to 35 take the first two through zero and through every row's width.
PITCHES = ["((int)n - 10)", "((long)n - 18)", "((int)m - 2)", "(4 * (long)step)", "16", "-24", "5"]
# No tile has more rows, and no pitch is longer.
MOST = 36


class Tiles:
    def __init__(self, kernel: Statements) -> None:
        self.kernel = kernel
        self.random = kernel.random
        self.width = self.random.choice([2, 3, 4, 4, 4, 8, 8, 16])
        self.height = self.random.choice(["1", "2", "3", "4", "4", "4", "8", "16", "(int)m"])
        self.pitches = [self.random.choice(PITCHES) for _ in range(2)]
        type = self.random.choice([unsigned(8), unsigned(8), signed(16), *kernel.types])
        for array in kernel.arrays:
            array.type = type if kernel.chance(0.85) else array.type
        kernel.tangle = self.random.choice([0, 0.2, 0.4])
        kernel.index = self.index

    def index(self) -> Index:
        row, column = "i", "j"
        if self.kernel.chance(0.3):
            row, column = self.random.choice(
                [
                    ("j", "i"),
                    ("(i - 1)", "j"),
                    ("i", "j + 1"),
                    ("i", "(j ^ 1)"),
                    ("i", "0"),
                    ("0", "j"),
                    ("0", "0"),
                ]
            )
        middle = MOST * MOST
        return Index(
            f"{middle} + {row} * {self.random.choice(self.pitches)} + {column}", str(2 * middle)
        )

    def term(self) -> Value:
        first, second = self.kernel.element(False), self.kernel.element(self.kernel.chance(0.2))
        if max(first.type.bits, second.type.bits) > 16:
            return self.kernel.expressions.value(1)
        gap = arithmetic("-", convert(first, INT), convert(second, INT))
        distance = ranged(f"__builtin_abs({gap.text})", INT, 0, 1 << 17)
        return self.random.choice([first, gap, distance, arithmetic("*", gap, gap)])

    def sum(self) -> None:
        total = self.kernel.variable(unsigned(self.random.choice([16, 32, 32, 32, 64])))
        for _ in range(self.random.choice([1, 1, 2])):
            term = self.term()
            if term.type.is_float:
                term = anything(f"({term.text} > 0)", INT)
            self.kernel.line(f"{total.text} {self.random.choice('++++-^|')}= {term.text};")

    def write(self) -> None:
        kernel = self.kernel
        with kernel.block(f"for (int i = 0; i < {self.height}; i++)"):
            for _ in range(self.random.choice([1, 1, 1, 2])):
                with kernel.block(f"for (int j = 0; j < {self.width}; j++)"):
                    for _ in range(self.random.choice([1, 1, 2])):
                        self.random.choice([self.store, self.store, self.sum])()

    def store(self) -> None:
        if self.kernel.chance(0.5):
            self.kernel.store()
        else:
            self.kernel.assign(self.kernel.element(True), self.term())
