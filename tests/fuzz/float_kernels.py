"""Random kernels on floats and doubles, with math calls, for fp=portable.

None looks at the sign or the payload of a NaN that it has computed, since those may differ.
"""

from collections.abc import Callable
from random import Random

PRELUDE = """#define _GNU_SOURCE
#include <math.h>
"""
PARAMETERS = ("long n, const float *a, const double *b, const char *c, "
              "float *restrict y, double *restrict z")
UNARY = ("exp exp2 expm1 log log2 log10 log1p sin cos tan asin acos atan sinh cosh tanh erf "
         "cbrt").split()
BINARY = ["pow", "atan2", "hypot"]
EXACT_UNARY = ["sqrt", "fabs", "floor", "ceil", "trunc", "rint", "round"]
EXACT_BINARY = ["fmin", "fmax", "fmin", "fmax", "fmin", "fmax", "fmod", "fdim"]
CONSTANTS = "0. -0. 1. -1. 2. 2. 0.5 3. 10. 0.1 -1.7 1e-30 1e6".split()


class FloatKernel:
    def __init__(self, seed: int) -> None:
        self.name = f"k{seed}"
        self.random = Random(seed)
        self.type = self.random.choice(["float", "float", "double"])
        self.suffix = "f" if self.type == "float" else ""
        self.source, self.out = ("a", "y") if self.type == "float" else ("b", "z")
        self.variables: list[str] = []

    def element(self) -> str:
        return f"{self.source}[i + {self.random.choice([0, 0, 1, 2, 70])}]"

    def leaf(self) -> str:
        roll = self.random.random()
        if roll < 0.15:
            return f"({self.random.choice(CONSTANTS)}{self.suffix})"
        if roll < 0.3:
            return f"({self.type}){self.random.choice(['a[i]', 'b[i]', 'c[i]', 'a[3]', 'i'])}"
        return self.random.choice([self.element(), *self.variables])

    def call(self, names: list[str], arity: int, depth: int) -> str:
        # A few are of the other precision.
        suffix = self.random.choice([self.suffix] * 8 + ["", "f"])
        arguments = ", ".join(self.value(depth) for _ in range(arity))
        return f"({self.type}){self.random.choice(names)}{suffix}({arguments})"

    def test(self, depth: int) -> str:
        return f"{self.value(depth)} {self.random.choice(['<', '>', '<=', '!='])} {self.leaf()}"

    def value(self, depth: int) -> str:
        if depth <= 0:
            return self.leaf()

        def part() -> str:
            return self.value(self.random.randrange(depth))

        def whole() -> str:
            x = self.leaf()
            return f"(fabs({x}) < 1e9 ? ({self.type})(int){x} : 0)"

        forms: list[tuple[float, Callable[[], str]]] = [
            (6, lambda: self.call(UNARY, 1, depth - 1)),
            (2, lambda: self.call(BINARY, 2, depth - 1)),
            (1, lambda: self.call(EXACT_UNARY, 1, depth - 1)),
            (1.5, lambda: self.call(EXACT_BINARY, 2, depth - 1)),
            (0.5, lambda: self.call(["fma"], 3, depth - 1)),
            (3, lambda: f"({part()} {self.random.choice('+-*/')} {part()})"),
            (3, lambda: f"({part()} * {part()} {self.random.choice('+-')} {part()})"),
            (1, lambda: f"({self.test(0)} ? {part()} : {part()})"),
            (0.5, lambda: f"(-{part()})"),
            (0.3, lambda: f"copysign{self.suffix}({part()}, {self.element()})"),
            (0.3, whole),
        ]
        return self.random.choices([form for _, form in forms], [odds for odds, _ in forms])[0]()

    def statement(self) -> str:
        value, out = self.value(2), f"{self.out}[i]"
        first, second, f, real = self.leaf(), self.leaf(), self.suffix, self.type
        forms = [
            (8, f"{out} = {value};"),
            (1, f"{out} += {first} * {value};"),
            (2, f"if ({self.test(0)}) {out} = {value};"),
            (1, f"s += {first} * {value};"),
            (1, f"s = {self.random.choice(['fmin', 'fmax'])}{f}(s, {value});"),
            (0.5, f"{out} = s = s * 0.5{f} + {value};"),
            (0.5, f"if ({value} > 50) break; {out} = {first};"),
            (0.5, f"{real} u, v; sincos{f}({value}, &u, &v); {out} = u - v * {first};"),
            (0.5, f"{real} _Complex w = __builtin_complex({first}, {value}) "
                  f"{self.random.choice('*/')} __builtin_complex({second}, {self.element()}); "
                  f"{out} = __real__ w; {self.out}[i + 100] = __imag__ w;"),
        ]
        return self.random.choices([form for _, form in forms], [odds for odds, _ in forms])[0]

    def body(self) -> str:
        text = ""
        if self.random.random() < 0.3:
            text = f"{self.type} t = {self.value(1)}; "
            self.variables.append("t")
        return text + self.statement()

    def text(self) -> str:
        body, roll = self.body(), self.random.random()
        if roll < 0.2 and "break" not in body:
            lanes = range(self.random.choice([2, 3, 4, 4, 8]))
            code = "\n  ".join(f"{{ const long i = {lane}; {body} }}" for lane in lanes)
        elif roll < 0.25:
            code = f"for (long i = 0; i < n; i++) for (int j = 0; j < (c[i] & 3); j++) {{ {body} }}"
        else:
            code = f"for (long i = 0; i < {'n' if roll < 0.9 else 16}; i++) {{ {body} }}"
        return (f"void {self.name}({PARAMETERS}) {{\n  {self.type} s = 0;\n  {code}\n"
                f"  {self.out}[199] = s;\n}}\n")
