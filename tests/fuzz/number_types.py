"""Random loops on complex, half and 128-bit numbers, checked totals, and fields of any width."""

from collections.abc import Callable
from random import Random

# The first seed of these kernels.
NUMBERS = 4_000_000
HEADER = [
    "#include <stddef.h>",
    "#include <stdint.h>",
    "typedef __int128 wide __attribute__((aligned(8), may_alias));",
    "typedef unsigned __int128 uwide __attribute__((aligned(8), may_alias));",
    *(f"typedef uint{n}_t u{n} __attribute__((aligned(1), may_alias));" for n in (8, 16, 32, 64)),
]


class NumberKernel:
    """Its parameters are `n`, a scalar `m`, the inputs `a`, `b` and `marks`, and the output `y`."""

    def __init__(self, seed: int) -> None:
        self.random = Random(seed)
        self.name = f"kernel_{seed}"
        self.notes: list[str] = []
        self.before: list[str] = []
        self.body: list[str] = []
        self.after: list[str] = []
        self.descends = self.chance(0.15)
        self.element = self.arguments = ""
        forms = [self.complex, self.complex, self.wide, self.checked, self.fields, self.halves]
        self.random.choice([*forms, self.roots])()

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def pick(self, *choices: str) -> str:
        return self.random.choice(choices)

    def tree(self, depth: int, leaf: Callable[[], str], *forms: str) -> str:
        if depth == 0:
            return leaf()
        operands = [self.tree(self.random.randrange(depth), leaf, *forms) for _ in range(2)]
        return f"({self.pick(*forms).format(*operands)})"

    def sometimes(self, statement: str) -> None:
        self.body.append(f"if (marks[i]) {statement}" if self.chance(0.3) else statement)

    def complex(self) -> None:
        self.element = self.pick("float", "double")
        huge = "1e30,1e-30,1e-42" if self.element == "float" else "1e300,1e-300,1e-300*1e-20"
        rarity = self.pick("10", "300")
        values = f"pick(inf,-inf,nan,0.,-0.,{huge}) if rand(0,{rarity})==0 else rand(-2.,2.)"
        self.arguments = f"m=3; a[2*n+8]={values}; b[2*n+8]={values}; y[2*n+2]"
        self.before = [
            f"typedef {self.element} _Complex __attribute__((may_alias)) number;",
            "const number *p = (const number *)a, *q = (const number *)b;",
            "number *out = (number *)y, s = 1, k = m;",
            "__imag__ k = -0.5;",
        ]
        leaves = ["p[i]", "q[i]", "p[i]", "q[i]", "k", "~q[i]", "p[i + 1]", "out[i]", "q[0]"]
        forms = ["{} * {}"] * 4 + ["{} / {}", "{} + {}", "{} - {}", "{} * __real__ {}"]
        value = self.tree(self.random.randint(1, 3), lambda: self.pick(*leaves), *forms)
        self.sometimes(
            self.pick(
                *[f"out[i] = {value};"] * 4,
                f"y[i] = __imag__ {value};",
                f"out[i] = s += {value};",
                f"{{ out[i] = {value} * s; s = p[i]; }}",
                f"out[i] = s = s * k / m + {value};",
                f"{{ s = 0; for (int j = 0; j < m; j++) s += p[i + j] * {value}; out[i] = s; }}",
            )
        )
        if self.chance(0.1):
            self.body.append("if (__real__ (p[i] * q[i]) > 6) break;")
        self.after = ["out[n] = s;"]

    def wide(self) -> None:
        self.element = "uint64_t"
        values = self.pick("rand(0,2**64-1)", "pick(0,1,2**63,2**63-1,2**64-1,2**32)", "2**64-1")
        self.arguments = f"m=1000003; a[2*n]={values}; b[2*n]=rand(0,2**64-1); y[2*n+2]"
        self.before = ["uwide s = (uwide)m << 70;"]
        leaves = ["((const uwide *)a)[i]", "((const uwide *)b)[i]", "(uwide)a[i]", "(uwide)m"]
        leaves += [f"(uwide)({kind})b[i]" for kind in ("int64_t", "int32_t", "uint32_t", "int8_t")]
        leaves += ["(uwide)(int64_t)a[i]", "(uwide)100", "(uwide)-7", "s0"]
        self.before.append("const uwide s0 = s + 5;")
        by = self.pick("1", "17", "63", "64", "65", "100", "127")
        forms = [f"{{}} {op} {{}}" for op in "++--***&|^"]
        forms += [f"{{0}} << {by}", f"{{0}} >> {by}", f"(uwide)((wide){{0}} >> {by})"]
        forms += ["{0} < {1} ? {0} : {1}", "(wide){0} < (wide){1} ? {1} : {0}", "{0} >> m % 5"]
        forms += ["(wide){0} < 0 ? -{0} : {0}"]

        def value() -> str:
            return self.tree(self.random.randrange(3), lambda: self.pick(*leaves), *forms)

        sign = self.pick("(wide)", "")
        test = f"{sign}{value()} {self.pick('<', '<=', '>', '>=', '==', '!=')} {sign}{value()}"
        for _ in range(self.random.randint(1, 2)):
            statements = [f"s += {value()};", f"s -= {value()};", f"((uwide *)y)[i] = {value()};"]
            self.sometimes(self.pick(*statements, f"y[i] = {value()} >> 64;", f"s += {test};"))
        if self.chance(0.1):
            self.body.append(f"if (i > 70 && {test}) break;")
        self.after = ["((uwide *)y)[n] = s;"]

    def checked(self) -> None:
        bits = self.random.choice([32, 64])
        sign = self.pick("", "u")
        self.element = kind = f"{sign}int{bits}_t"
        top = 2 ** (bits if sign else bits - 1) - 1
        size = 2 ** self.random.randrange(bits - 16, bits - 3)
        low = 0 if sign or self.chance(0.4) else -size
        extreme = f"pick({top},{top // 2},{0 if sign else -top - 1})"
        values = f"{extreme} if rand(0,{self.pick('150', '3000')})==0 else rand({low},{size})"
        self.arguments = f"m=5; a[n]={values}; b[n]={values}; y[n+2]"
        start = self.random.choice([0, 0, 5, top // 4, top // 2, top - size * 20 % top])
        self.before = [f"{kind} s = {start}u, t;", "int bad = 0;"]
        term = self.pick("a[i]", "a[i]", "a[i] ^ b[i]", "(int16_t)a[i]", "marks[i] ? a[i] : 0")
        op = self.pick("add", "add", "add", "sub")
        checks = [
            *[f"__builtin_{op}_overflow(s, ({kind})({term}), &s)"] * 4,
            f"__builtin_{op}_overflow(a[i], b[i], &y[i])",
            f"__builtin_mul_overflow(a[i], ({kind}){self.pick('b[i]', 'm', '1000', '-3')}, &y[i])",
            f"(s = (u{bits})s + ({term})) > {top - self.random.choice([1, top // 4, top // 2])}",
            f"(t = s, s = (u{bits})s + ({term}), s < t)",
        ]
        for _ in range(self.random.choice([1, 1, 1, 2])):
            check = self.pick(*checks)
            endings = [f"bad |= {check};", f"if ({check}) {{ bad = i + 1; break; }}"]
            self.sometimes(self.pick(*endings, *endings, f"bad += {check};", f"y[i] = {check};"))
        if self.chance(0.3):
            self.body.insert(self.random.randint(0, 1), self.pick("y[i] = b[i];", "y[i] = s;"))
        if self.chance(0.15):
            self.body.insert(self.random.randint(0, 1), "if (b[i] == 7) break;")
        self.after = ["y[n] = s, y[n + 1] = bad;"]

    def fields(self) -> None:
        self.element = "uint8_t"
        size = self.random.choice([1, 2, 4, 4, 8])
        scale = self.random.choice([1, size, size])
        fraction = self.random.choice([3, 3, 5, 6, 8, 16])
        step = self.random.randint(0, (self.random.choice([1, 1, 4]) * size // scale) << fraction)
        start = self.random.choice([0, 0, 3, 1000])
        extra = self.random.choice([0, 0, size])
        length = f"(({start}+(n-1)*{step}>>{fraction})*{scale}+{size + extra} if n else 0)"
        self.arguments = f"m={step}; a[{length}]; b[1]; y[8*n]"
        counter = self.pick("size_t", "unsigned", "int")
        word = f"*(const u{8 * size} *)(a + (at >> {fraction}) * {scale} + {{}})"
        self.body = [f"{counter} at = {start} + ({counter})i * m;", f"u64 v = {word.format(0)};"]
        if extra:
            self.sometimes(f"v += {word.format(extra)} * 3u;")
        self.body.append(f"((u{self.pick('16', '32', '64')} *)y)[i] = v >> (at & 7);")

    def halves(self) -> None:
        self.element = "uint16_t"
        kind = self.pick("_Float16", "__bf16")
        self.notes = ["// reference: unoptimized"]
        values = self.pick("rand(0,65535)", "rand(0x3000,0x4400)+pick(0,0x8000)", "rand(0,300)")
        self.arguments = f"m=3; a[n]={values}; b[n]={values}; y[n+1]"
        self.before = [f"typedef {kind} __attribute__((may_alias)) half;", "half s = 0, k = m;"]
        leaves = ["((const half *)a)[i]", "((const half *)b)[i]"] * 2 + ["k", "(half)0.3f"]
        forms = [f"(half)({{}} {op} {{}})" for op in "+-*/"]
        forms += ["{0} < {1} ? {0} : {1}", "{0} > 0 ? {0} : (half)({0} * {1})", "(half)-{0}"]
        forms += ["(half)((double){0} * 1.0001 * {1})", "(half)((half)(a[i] * 9) * {0})"]
        value = self.tree(self.random.randint(1, 3), lambda: self.pick(*leaves), *forms)
        # The bits of a NaN may differ.
        store = "((half *)y)[i] = v == v ? v : 0;"
        self.sometimes(f"{{ half v = {value}; {self.pick(store, store, 'if (v > s) s = v;')} }}")
        self.after = ["((half *)y)[n] = s;"]

    def roots(self) -> None:
        self.element = self.pick("float", "double")
        self.notes = ["// fp: relaxed"]
        root = "__builtin_sqrtf" if self.element == "float" else "__builtin_sqrt"
        values = f"pick(0.,inf,nan,-1.) if rand(0,{self.pick('10', '300')})==0 else rand(0.01,9.)"
        self.arguments = f"m={self.pick('0', '3')}; a[n]=rand(1.,2.); b[n]={values}; y[n]"
        forms = ["a[i] / b[i]", "a[i] / m", f"a[i] / {root}(b[i])", f"{root}(b[i])"]
        forms += [f"1 / {root}(b[i])", f"a[i] / ({root}(b[i]) + 1)"]
        self.sometimes(f"y[i] = {self.pick(*forms)} {self.pick('', '+ ' + self.pick(*forms))};")

    def text(self) -> str:
        restrict = "restrict " if self.chance(0.6) else ""
        inputs = ", ".join(f"const {self.element} *{restrict}{name}" for name in "ab")
        marks = self.pick("rand(0,1)", "int(rand(0,40)>0)")
        loop = "size_t i = n; i-- > 0;" if self.descends else "size_t i = 0; i < n; i++"
        lines = [
            f"// args: n=200; marks[n]={marks}; {self.arguments}",
            "// overlap: never",
            *self.notes,
            *HEADER,
            f"void {self.name}(size_t n, int m, const uint8_t *restrict marks, {inputs}, "
            f"{self.element} *{restrict}y) {{",
            *(f"  {line}" for line in self.before),
            f"  for ({loop}) {{",
            *(f"    {line}" for line in self.body),
            "  }",
            *(f"  {line}" for line in self.after),
        ]
        return "\n".join([*lines, "}", ""])
