"""Random loops over records whose fields differ in width, at any stride, index or filter.

The arrays end with the last byte that the loop may touch, so a guard page shows any access to the
padding of the last record.
"""

from dataclasses import dataclass
from random import Random

SIZES = [2, 3, 4, 4, 4, 5, 6, 7, 8, 8, 8, 10, 12, 12, 16, 16, 20, 24, 32, 48, 64, 72]
ACCESSORS = [
    f"typedef uint{bits}_t u{bits // 8} __attribute__((aligned(1), may_alias));"
    for bits in (8, 16, 32, 64)
]


@dataclass
class Table:
    """An array of records, and where the current one starts."""

    name: str
    start: str
    length: str
    fields: list[tuple[int, int]]

    def field(self, number: int) -> str:
        offset, size = self.fields[number % len(self.fields)]
        return f"*(u{size} *)({self.name} + {self.start} + {offset})"


class RecordKernel:
    def __init__(self, seed: int) -> None:
        self.random = Random(seed)
        self.name = f"kernel_{seed}"
        self.counters: list[str] = []
        self.source = self.table("in", self.random.choice(["next"] * 4 + ["pitch", "at", "taken"]))
        self.target = self.table("out", self.random.choice(["next"] * 4 + ["pitch"] + ["kept"] * 2))
        if self.chance(0.15) and not self.counters and "at[" not in self.source.start:
            self.target = Table("out", self.source.start, self.source.length, self.source.fields)
            self.source = self.target
        self.total = self.random.choice(["u1", "u2", "u4", "u4", "u8"])
        self.lines = self.body()

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def layout(self, size: int) -> list[tuple[int, int]]:
        widths = self.random.choice([[1], [1], [2], [4], [8], [1, 2], [1, 2, 4], [1, 2, 4, 8]])
        gaps = self.random.choice([0, 0, 0.2, 0.6])
        is_aligned = self.chance(0.8)
        fields: list[tuple[int, int]] = []
        at = 0
        while at < size and len(fields) < 16:
            fitting = [w for w in widths if at + w <= size and not (is_aligned and at % w)]
            width = self.random.choice(fitting or [1])
            if not self.chance(gaps):
                fields.append((at, width))
            at += width
        return fields or [(0, 1)]

    def table(self, name: str, way: str) -> Table:
        size = self.random.choice(SIZES)
        fields = self.layout(size)
        pitch = f"({size}+step)" if way == "pitch" else str(size)
        if way in ("taken", "kept"):
            self.counters.append(way)
        index = {"next": "i", "pitch": "i", "at": "(size_t)at[i]"}.get(way, way)
        if way != "at" and self.chance(0.25):
            index = f"(n - 1 - {index})"
        length = f"({pitch}*(n-1)+{sum(fields[-1])} if n else 0)"
        return Table(name, f"{index} * {pitch}", length, fields)

    def value(self, field: int, form: int) -> str:
        own, other = (f"t{(field + shift) % len(self.source.fields)}" for shift in (0, 1))
        forms = [own, own, other, f"{own} + 3u", f"{own} * 5u ^ {other}", f"{own} >> 1", "i", "7"]
        return forms[form % len(forms)]

    def body(self) -> list[str]:
        count = len(self.source.fields)
        loads = [
            f"u{size} t{number} = {self.source.field(number)};"
            for number, (_, size) in enumerate(self.source.fields)
        ]
        if self.chance(0.3):
            self.random.shuffle(loads)
        form = self.random.randrange(8) if self.chance(0.6) else None
        sums = min(count, 4) if self.chance(0.35) else 0
        operator = self.random.choice("++^|")
        work = [f"s{field} {operator}= {self.value(field, form or 0)};" for field in range(sums)]
        runs = sums and self.chance(0.5)
        for field in range(len(self.target.fields) if runs or not sums else 0):
            value = self.value(field, self.random.randrange(8) if form is None else form)
            work.append(f"{self.target.field(field)} = {f's{field % sums}' if runs else value};")
        work += [f"{counter}++;" for counter in self.counters]
        if not self.counters and self.chance(0.6):
            return loads + work
        test = "marks[i]"
        if "taken" not in self.counters and self.chance(0.6):
            test = f"{self.source.field(self.random.randrange(count))} & 5"
        if self.counters == ["kept"] and self.chance(0.3):
            return [*loads, *work[:-1], f"kept += ({test}) != 0;"]
        if "taken" not in self.counters and self.chance(0.3):
            return [*loads, f"if ({test}) {{", *work, "}"]
        return [f"if ({test}) {{", *loads, *work, "}"]

    def text(self) -> str:
        restrict = "restrict " if self.chance(0.6) else ""
        marks = self.random.choice(["rand(0,1)", "int(rand(0,40)>0)", "int(rand(0,40)==0)"])
        length = self.source.length if self.source.name == "in" else "1"
        lines = [
            f"// args: n=200; step={self.random.choice([0, 1, 5])}; at[n]=rand(0,n-1)",
            f"// args: marks[n]={marks}; in[{length}]; out[{self.target.length}]; sums[6]",
            "#include <stddef.h>",
            "#include <stdint.h>",
            *ACCESSORS,
            f"void {self.name}(size_t n, size_t step, const uint16_t *restrict at, "
            f"const uint8_t *restrict marks, const uint8_t *{restrict}in, uint8_t *{restrict}out, "
            "uint64_t *restrict sums) {",
            f"  {self.total} s0 = 0, s1 = 1, s2 = 2, s3 = 3;",
            "  size_t taken = 0, kept = 0;",
            "  for (size_t i = 0; i < n; i++) {",
            *(f"    {line}" for line in self.lines),
            "  }",
            "  sums[0] = s0, sums[1] = s1, sums[2] = s2, sums[3] = s3;",
            "  sums[4] = taken, sums[5] = kept;",
        ]
        return "\n".join([*lines, "}", ""])
