"""Random kernel files: loops, filters, nests, straight-line blocks and vector types."""

from random import Random

from expressions import INT, Type, Value, anything, arithmetic, convert, unsigned
from fixed_point import FixedPoint
from statements import Array, Index, Statements
from tiles import Tiles
from vectors import Vectors

# The range of any counter.
MOST = 4096
# The first seed of the kernels on pixels and samples.
FIXED_POINT = 1_000_000
# The same for those on tiles.
TILES = 3_000_000


class Kernel(Statements):
    def __init__(self, seed: int) -> None:
        super().__init__(Random(seed))
        self.name = f"kernel_{seed}"
        self.counter = self.random.choice(["size_t", "size_t", "int", "int", "unsigned", "long"])
        self.size = 300
        others = [self.filter, self.records, self.nest, self.nest, self.straight, self.vectors]
        self.has_full_range = seed >= FIXED_POINT
        forms = [self.fixed_point] if seed >= FIXED_POINT else [self.loop] * 7 + others
        self.random.choice([self.tiles] if seed >= TILES else forms)()

    def over(self, name: str, first: str, end: str) -> tuple[str, Value]:
        type = self.counter
        upward = f"for ({type} {name} = {first}; {name} < {end}; {name}++)"
        forms = [upward] * 6 + [
            f"for ({type} {name} = {end}; {name}-- > {first};)",
            f"for ({type} {name} = {first}; {name} + 1 < {end}; {name}++)",
        ]
        if self.chance(0.3):
            forms.append(upward.replace("++", " += " + self.random.choice(["2", "3", "step"])))
        return self.random.choice(forms), Value(f"(int){name}", INT, 0, MOST)

    def along(self) -> Index:
        near = self.random.randrange(1, 4)
        stride = self.random.choice([2, 3, 4, 9])
        odd = [
            Index(f"i + {near}", f"n+{near}"),
            Index("i + 1", "n+1"),
            Index("n - 1 - i", "n"),
            Index(f"{stride} * i + {near % stride}", f"{stride}*n"),
            Index("i + m", "n+m"),
            Index("i / 2", "(n+1)//2"),
            Index(f"i % {stride}", str(stride)),
            Index("0", "1"),
            Index("(i + 1) % n", "n"),
            Index("i % m", "m"),
            Index("i * step", "n*step"),
            Index("(i > 0 ? i - 1 : 0)", "n"),
            Index("n / 2", "n//2+1"),
            Index("i + 20", "n+20"),
        ]
        return (
            self.random.choice(odd[:3] if self.chance(0.5) else odd)
            if self.chance(0.3)
            else Index("i", "n")
        )

    def loop(self) -> None:
        self.index = self.along
        for _ in range(self.random.choice([1, 1, 1, 2])):
            self.may_leave = self.chance(0.3)
            with self.block(*self.over("i", "0", "n")):
                self.several(3)

    def filter(self) -> None:
        self.index = self.along
        self.may_leave = self.chance(0.1)
        self.line("size_t k = 0;")
        with self.block(*self.over("i", "0", "n")):
            packed = Index("k", "n")
            condition = self.expressions.condition()
            if self.chance(0.3):
                self.assign(self.element(True, packed), self.expressions.value(1))
                self.line(f"k += ({condition}) != 0;")
            else:
                with self.block(f"if ({condition})"):
                    if self.chance(0.7):
                        self.assign(self.element(True, packed), self.expressions.value(1))
                    else:
                        self.assign(self.element(True), self.element(False, packed))
                    self.line("k++;")
            if self.chance(0.4):
                self.several(1)
        self.assign(self.variable(unsigned(64)), anything("k", unsigned(64)))

    def fields(self, count: int, base: str, length: str) -> None:
        """The same statements for each field of a record, with a slip now and then."""
        state = self.random.getstate()
        slips = Random(self.random.random())
        turn = slips.choice([0, 0, 1, count - 1])
        for field in range(count):
            self.random.setstate(state)
            if slips.random() < 0.1:
                self.random.seed(slips.random())
            self.index = lambda: Index(f"{base}{(field + turn * self.chance(0.3)) % count}", length)
            self.store()

    def records(self) -> None:
        count = self.random.choice([2, 3, 4, 5, 8])
        with self.block(*self.over("i", "0", "n")):
            self.fields(count, f"{count} * i + ", f"{count}*n")

    def fixed_point(self) -> None:
        if self.chance(0.2):
            self.size = 1
            count = self.random.choice([2, 4, 8, 16])
            with self.block(f"for (int i = 0; i < {count}; i++)"):
                FixedPoint(self, "i", str(count)).store()
            return
        with self.block(*self.over("i", "0", "n")):
            FixedPoint(self, "i", "n").store()

    def tiles(self) -> None:
        self.size = 35
        Tiles(self).write()

    def straight(self) -> None:
        self.size = 1
        for _ in range(self.random.choice([1, 1, 2])):
            count = self.random.choice([2, 3, 4, 6, 8, 16])
            self.fields(count, "", str(count))

    def vectors(self) -> None:
        self.size = 8
        vectors = Vectors(self)
        vectors.mix()
        if self.chance(0.4):
            with self.block(*self.over("i", "0", "n")):
                vectors.add_row("i", "n")
                vectors.mix()
        vectors.store()

    def in_matrix(self, counters: list[tuple[str, str]]) -> Index:
        if len(counters) == 1 or self.chance(0.15):
            name, end = self.random.choice(counters)
            return Index(name, end)
        (row, rows), (column, columns) = self.random.sample(counters, 2)
        if self.chance(0.1):
            return Index(f"{row} + {column}", f"{rows}+{columns}")
        below, beside = (self.chance(0.15) for _ in range(2))
        return Index(
            f"({row} + {below:d}) * {columns} + {column} + {beside:d}",
            f"({rows}+{below:d})*{columns}+{beside:d}",
        )

    def nest(self) -> None:
        self.size = 40
        counters = [("i", "n"), ("j", self.random.choice("nm")), ("k", self.random.choice("nm"))]
        self.index = lambda: self.in_matrix(counters[: self.depth - 1])
        is_triangle = counters[1][1] == "n" and self.chance(0.25)
        first, end = (
            self.random.choice([("i", "n"), ("0", "i")]) if is_triangle else ("0", counters[1][1])
        )
        with self.block(*self.over("i", "0", "n")):
            if self.chance(0.4):
                self.accumulate(self.over("j", first, end))
                return
            with self.block(*self.over("j", first, end)):
                if self.chance(0.6):
                    self.accumulate(self.over("k", "0", counters[2][1]))
                else:
                    self.store()
            if self.chance(0.2):
                self.store()

    def check_bounds(self) -> None:
        index = self.index()
        type = self.random.choice(["size_t", "long", "int", "unsigned", "uint8_t"])
        bound = self.random.choice(["n * n", "n * m", "n + m", "n", "200", "1000"])
        shifted = f"({type})({index.text} - {self.random.choice([0, 0, 0, 1])})"
        test = self.random.choice([f">= ({type})({bound})"] * 4 + [f"== ({type})({bound})", "< 0"])
        self.line(f"if ({shifted} {test}) goto done;")

    def accumulate(self, loop: tuple[str, Value]) -> None:
        cell = self.element(True)
        total = cell if self.chance(0.4) else anything("sum", cell.type)
        if total != cell:
            self.line(f"{total.type.name} sum = {self.random.choice(['0', cell.text])};")
        with self.block(*loop):
            if self.chance(0.2):
                self.check_bounds()
            if self.chance(0.6):
                product = arithmetic("*", self.element(False), self.element(False))
                self.assign(total, arithmetic("+", total, convert(product, total.type)))
            else:
                self.combine(total)
            if self.chance(0.15):
                self.assign(self.element(True), total)
        self.assign(cell, total)

    def values_of(self, type: Type) -> str:
        if type.is_float:
            edges = "nan,inf,-inf,0.,-0." if self.chance(0.3) else "0.,-0.,7.,1."
            return f"pick({edges}) if rand(0,{self.random.choice([1, 40])})==0 else rand(-99.,99.)"
        edges = f"{max(type.low, -2**62)},{min(type.high, 2**62)},0,1"
        small = f"rand({max(type.low, -100)},100)"
        if self.has_full_range:
            small = f"rand({max(type.low, -2**62)},{min(type.high, 2**62)})"
        return f"pick({edges}) if rand(0,{self.random.choice([2, 50])})==0 else {small}"

    def text(self) -> str:
        arrays = [array for array in self.arrays if array.lengths]
        arrays += [Array(f"{value.text}_out", value.type, True, {"1"}) for value in self.variables]
        restrict = "restrict " if self.chance(0.6) else ""
        lines = [
            f"// args: n={self.size}; m={self.random.choice([1, 5, 19, 33])}; "
            f"step={self.random.choice([1, 1, 2, 5])}"
        ]
        parameters = [f"{self.counter} {name}" for name in ("n", "m", "step")]
        for array in arrays:
            length = "1"
            for other in sorted(array.lengths):
                length = f"max({length},{other})"
            lines.append(f"// args: {array.name}[{length}]={self.values_of(array.type)}")
            qualifier = "restrict " if array.name.endswith("_out") else restrict
            parameters.append(
                f"{'' if array.is_output else 'const '}{array.type.name} *{qualifier}{array.name}"
            )
        # Read as bytes, the payload of a NaN would count.
        if any(array.type.is_float for array in arrays) and any(
            array.type.bits == 8 for array in arrays
        ):
            lines.append("// overlap: never")
        if any("_BitInt" in line for line in self.lines):
            lines.append("// reference: unoptimized")
        # Clang's own headers, since parsing glibc's would take a third of the campaign's time.
        lines += ["#include <stddef.h>", "#include <stdint.h>"]
        lines.append(f"void {self.name}({', '.join(parameters)}) {{")
        lines += [
            f"  {value.type.name} {value.text} = {self.random.choice([0, 0, 1, 50])};"
            for value in self.variables
        ]
        lines += [*self.lines, "done:;"]
        lines += [f"  *{value.text}_out = {value.text};" for value in self.variables]
        return "\n".join([*lines, "}", ""])
