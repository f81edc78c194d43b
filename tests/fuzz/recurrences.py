"""Random recurrences: clamped sums, tuples, tables that are filled in waves, and triangles."""

from random import Random

# The first seed of these kernels.
RECURRENCES = 5_000_000
HEADER = [
    "#include <stddef.h>",
    "#include <stdint.h>",
    "#define LEAST(x, y) ((x) < (y) ? (x) : (y))",
    "#define MOST(x, y) ((x) > (y) ? (x) : (y))",
]


class RecurrenceKernel:
    """Its parameters are the numbers `n`, `m` and `k`, the input `a`, and the outputs `t`, `y`."""

    def __init__(self, seed: int) -> None:
        self.random = Random(seed)
        self.name = f"kernel_{seed}"
        self.element = self.arguments = ""
        self.lines: list[str] = []
        self.may_overlap = True
        forms = [self.clamp, self.clamp, self.tuple, self.scores, self.table, self.triangle]
        self.random.choice(forms)()

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def pick(self, *choices: str) -> str:
        return self.random.choice(choices)

    def integers(self, elements: tuple[str, ...]) -> str:
        """Chooses the type and the values, and returns the type in which sums wrap."""
        self.element = self.pick(*elements)
        bits = int(self.element.strip("uint_"))
        is_signed = self.element[0] != "u"
        low, high = (-(2 ** (bits - 1)), 2 ** (bits - 1) - 1) if is_signed else (0, 2**bits - 1)
        spread = max(high >> self.random.choice([0, 4, 5, 10, 11, 12, 13, 50]), 40)
        usual = f"rand({max(low, -spread)},{spread})"
        values = f"pick({low},{high},{high // 40}) if rand(0,{self.pick('60', '5000')})==0 else "
        self.arguments = f"n=300; m=rand(-20,60); k=rand(0,120); a[n+2]={values}{usual}"
        self.arguments += f"; t[4]={usual}; y[n]"
        return "uint64_t" if bits == 64 else "uint32_t"

    def around(self, body: list[str], variables: list[str]) -> None:
        if self.chance(0.15):
            body.insert(self.random.randrange(len(body) + 1), "if (a[i] == 17) break;")
        if self.chance(0.7):
            body.insert(self.random.choice([0, len(body)]), f"y[i] = {self.pick(*variables)};")
        order = self.pick("int i = 0; i < n; i++", "long i = n - 1; i >= 0; i--")
        self.lines = [f"T {name} = t[{at}];" for at, name in enumerate(variables)]
        self.lines += [f"for ({order}) {{", *(f"  {line}" for line in body), "}"]
        self.lines += [f"t[{at}] = {name};" for at, name in enumerate(variables)]

    def clamp(self) -> None:
        wraps = self.integers(tuple(f"{u}int{n}_t" for u in ("", "", "u") for n in (8, 16, 32, 64)))
        wide = self.pick("T", "T", "int64_t" if wraps == "uint64_t" else "int32_t")
        body = [f"{wide} v = s;"]
        for step in range(self.random.randint(2, 4)):
            term = self.pick("a[i]", "a[i]", "a[i + 1]", "m", "3")
            low, high = (f"({wide}){self.pick('0', 'm', 'k', '100', 'a[i + 2]')}" for _ in "lh")
            forms = [f"v = ({wraps})v {self.pick('+', '-')} {term};"] * (3 if step else 20)
            forms += [f"v = MOST(v, {low});", f"v = LEAST(v, {high});"] * 2
            forms += [f"v = v < {low} ? {low} : LEAST(v, {high});"]
            forms += [f"if (a[i] % 8 == 1) v = {low};"]
            forms += [f"v = v >= {high} ? {high} : MOST({low}, v);"]
            if wide == "T" and self.element[0] == "u":
                forms += [f"v = v > (T){term} ? v - (T){term} : 0;"] * 3
            statement = self.pick(*forms)
            body.append(f"if (a[i + 1] & 1) {statement}" if self.chance(0.2) else statement)
        self.around([*body, "s = v;"], ["s"])

    def tuple(self) -> None:
        extreme = self.pick("", "MOST", "LEAST")
        narrow = () if extreme else ("uint8_t", "int16_t")
        wraps = self.integers(("int32_t", "int32_t", "uint32_t", "int64_t", *narrow))
        names = list("pqrs"[: self.random.randint(2, 4)])

        def part(name: str) -> str:
            term = self.pick("a[i]", "a[i + 1]", "m", "2", "1")
            operator = self.pick("+", "-") if extreme else self.pick("*", "+", "-")
            return self.pick(name, *[f"(T)(({wraps}){name} {operator} {term})"] * 2)

        body = []
        for at, name in enumerate(names):
            first, second = part(names[at - 1]), self.pick(part(self.pick(*names)), "(T)a[i + 2]")
            value = f"{extreme}({first}, {second})" if extreme else f"({wraps}){first} + {second}"
            value = self.pick(value, value, first, f"a[i] & 2 ? (T)({value}) : {first}")
            body.append(f"const T next_{name} = {value};")
        self.around([*body, *(f"{name} = next_{name};" for name in names)], names)

    def scores(self) -> None:
        self.element = "int32_t"
        size = self.pick("50", "4096", "4100", "9000")
        value = f"pick(-70000,66000,-4097,4096) if rand(0,400)==0 else rand(-{size},{size})"
        self.arguments = "n=150; m=rand(1,5); k=pick(0,1,16,17,-1,300); a[n+9]=rand(0,3)"
        self.arguments += f"; t[n+1]={value}; y[n]"
        self.may_overlap = False
        best, sign = self.random.choice([("LEAST", "+"), ("MOST", "-")])
        gap = self.pick("1", "16", "k", "k", "-2")
        cost = self.pick("(a[i] != a[j])", "(a[i] == a[j] ? 256 : -200)", "a[j]", "k")
        limit = f"{best}(up {sign} {self.pick('1', 'k', '250')}, diagonal {sign} {cost})"
        limit = self.pick(limit, limit, f"{best}({limit}, {self.pick('0', 'k', '5000')})")
        self.lines = [
            "for (int i = 0; i < m; i++) {",
            f"  T diagonal = t[n], left = {self.pick('i', 't[n] + i', '4095', '-5000')};",
            "  for (int j = 0; j < n; j++) {",
            "    const T up = t[j];",
            f"    t[j] = left = {best}(left {sign} {gap}, {limit});",
            "    diagonal = up;",
            "  }",
            "}",
        ]

    def mix(self, values: list[str]) -> str:
        if self.element in ("float", "double"):
            return " + ".join(f"{value} / {len(values)}" for value in values)
        return " ^ ".join(f"({value} + {at}U) / 2" for at, value in enumerate(values))

    def table(self) -> None:
        self.element = self.pick("float", "double", "uint32_t", "uint32_t", "uint16_t")
        columns = self.pick("rand(1,12)", "rand(50,70)", "rand(100,200)")
        has_rows = self.chance(0.7)
        pitch = self.pick("m+8", "m+8", "m+rand(0,20)") if has_rows else "0"
        self.arguments = f"n={40 if has_rows else 600}; m={columns}; k={pitch}; a[n+m+8]"
        self.arguments += "; t[(n+4)*k+m+8]; y[n]"
        row, column = self.pick("i", "(n - 1 - i)"), self.pick("j", "j", "(m - 1 - j)")

        def cell(down: int, right: int | str, at: str = column) -> str:
            return f"t[{f'({row} + {2 + down}) * (long)k + ' * has_rows}{at} + 4 + {right}]"

        def near() -> str:
            return cell(self.random.randint(-2, 1), self.random.randint(-3, 3))

        behind = -1 if column == "j" else 1
        values = [cell(0, behind), cell(self.random.choice([-1, 1]), 0)]
        values += [self.pick(near(), near(), "a[i]", "a[j]", "first", "last") for _ in range(2)]
        body = [f"const T v = {self.mix(values)};", f"{cell(0, 0)} = v;", "last = v;"]
        body += [f"{near()} += v / 4;" for _ in range(self.random.choice([0, 0, 1, 3]))]
        ends = [cell(self.random.randint(-1, 1), "0", at) for at in ("-1", "-2", "0", "m")]
        ends.append(cell(0, "0", self.pick("1", "m - 1", "m + 1", "m - 2")))
        self.lines = [
            "for (int i = 0; i < n; i++) {",
            f"  T first = {self.pick('i', 'a[i]', ends[0], ends[1], self.pick(*ends))}, last = 1;",
            *([f"  {self.pick(*ends)} = i;"] * self.chance(0.3)),
            "  for (int j = 0; j < m; j++) {",
            *(f"    {line}" for line in body),
            "  }",
            *([f"  {self.pick('y[i]', 'y[i]', *ends)} = last;"] * self.chance(0.4)),
            "}",
        ]

    def triangle(self) -> None:
        self.element = self.pick("float", "double")
        pitch = self.pick("n+2", "n+2", "n+rand(-3,9)+3*(n<3)")
        self.arguments = f"n=52; m=rand(0,n); k={pitch}; a[(n+3)*(n+12)]=rand(0.,.02)"
        self.arguments += "; t[(n+3)*(n+12)]=rand(0.,.1); y[n+3]"
        index = self.pick("int", "long")
        first = self.pick("0", "0", "1")
        if self.chance(0.25):
            columns = self.pick("j = i; j < n", "j = i + 1; j < n", "j = 0; j <= i", "j = 0; j < i")
            self.lines = [
                f"for ({index} i = {first}; i < n; i++) {{",
                f"  for ({index} {columns}; j++) {{",
                f"    T s = {self.pick('0', 't[i * k + j]', 't[j * k + i]')};",
                "    for (int c = 0; c < m; c++) s += a[c * k + i] * a[c * k + j];",
                "    t[i * k + j] = s;",
                f"    t[j * k + i + {self.pick('0', '0', '0', '1')}] = -s;",
                "  }",
                "}",
            ]
            return
        result = self.pick("y[{}]", "t[m * k + {}]", "y[n + 2 - ({})]", "t[m * k + n + 2 - ({})]")
        matrix = self.pick("a[i * k + j]", "a[j * k + i]", "t[i * k + j]", "t[i * k + j + 1]")
        earlier = result.format(self.pick("j", "j", "j", "j + 1", "j + 2"))
        other = self.pick("i + 1", "i / 2", "n - 1", "m")
        total = self.pick("s", result.format("i"))
        self.lines = [
            f"for ({index} i = {first}; i < n; i++) {{",
            f"  T s = {self.pick('a[i]', result.format('i'), result.format('i + 1'), 'y[0]')};",
            f"  {total} = s;",
            f"  for ({index} j = 0; j {self.pick('<', '<', '<=')} i; j++) {{",
            f"    {total} -= {matrix} * {earlier}{self.pick('', ' * t[j * k + j]')};",
            "  }",
            f"  {result.format('i')} = {self.pick('', 'i > m ? a[i] : ')}{total} / (1 + a[i]);",
            *([f"  if (a[i] > 0.01f) {result.format(other)} += s;"] * self.chance(0.3)),
            "}",
        ]

    def text(self) -> str:
        restrict = "restrict " if self.chance(0.7) else ""
        lines = [
            f"// args: {self.arguments}",
            *["// overlap: never"] * (not self.may_overlap),
            *HEADER,
            f"typedef {self.element} T;",
            f"void {self.name}(int n, int m, int k, const T *{restrict}a, T *{restrict}t, "
            f"T *{restrict}y) {{",
            *(f"  {line}" for line in self.lines),
        ]
        return "\n".join([*lines, "}", ""])
