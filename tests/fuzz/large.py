"""Checks random kernels on arrays that are large enough for threads and for tiles in the cache.

Each must agree with GCC's scalar code. The threaded ones also run under ThreadSanitizer.
"""

import argparse
import json
import sys
import tempfile
from collections import Counter
from pathlib import Path
from random import Random

from portable import run

# Kernels in one source.
BATCH = 25
PRELUDE = "#include <stdint.h>\ntypedef uint32_t T;\n"
# Haswell's cache is the smallest that is modelled, and the code needs no more than the host has.
TILED = ["--cpu=haswell"]


class LargeKernel:
    """Its arrays have `n` rows of `m` elements, and a margin all around."""

    def __init__(self, seed: int) -> None:
        self.random = Random(seed)
        self.name = f"kernel_{seed}"
        self.index = self.pick("int", "long")
        self.is_flat = self.random.random() < 0.25
        self.repeats = self.random.random() < 0.6

    def pick(self, *choices: str) -> str:
        return self.random.choice(choices)

    def element(self, array: str, reach: int) -> str:
        down, right = (self.random.randint(-reach, reach) for _ in range(2))
        if self.is_flat:
            return f"{array}[i + {down * self.random.choice([1, 50]) + right}]"
        return f"{array}[(i + {down}) * m + j + {right}]"

    def sweep(self, is_last: bool) -> list[str]:
        to = self.pick("a", "b", "b", "c")
        others = [name for name in "abc" if name != to or self.random.random() < 0.15]
        terms = [self.element(self.pick(*others), 2) for _ in range(self.random.randint(1, 3))]
        value = " + ".join(f"({term} >> {at})" for at, term in enumerate(terms))
        value += self.pick("", " + i", " + t")
        store = f"{self.element(to, self.random.choice([0, 0, 1]))} {self.pick('=', '^=')} v;"
        body = [f"const T v = {value};", self.pick(store, store, f"if (v & 4) {store}")]
        if self.random.random() < 0.15:
            body[0] = f"T own[4] = {{1, 2, 3, 4}}; own[i & 3] = {value}; const T v = own[t & 3];"
        if is_last and self.random.random() < 0.5:
            forms = ["s += v;", "if (v & 1) s -= v;", "s = v < s ? v : s;", "s ^= v;"]
            body.append(self.pick(*forms, "s *= v | 1;", "s = s * 3 + v;"))
        first = self.pick("0", "0", "1", "3")
        if self.is_flat:
            return [f"for ({self.index} i = {first}; i < n * m; i++) {{", *body, "}"]
        rows = self.pick(*[f"i = {first}; i < n - {self.pick('0', '2')}; i++"] * 5, "i = n; i--;")
        columns = f"j = 2; j < m {self.pick('- 2', '- 2', '- 2', '+ 1')}; j++"
        return [f"for ({self.index} {rows})", f"for ({self.index} {columns}) {{", *body, "}"]

    def text(self) -> str:
        count = self.random.randint(1 if self.repeats else 2, 3)
        lines = [line for at in range(count) for line in self.sweep(at == count - 1)]
        if self.repeats:
            swap = self.pick("", "T *p = a; a = b; b = p;", "T *p = a; a = b; b = c; c = p;")
            lines = ["for (; t < steps; t++) {", *lines, swap, "}"]
        is_restricted = self.random.random() < 0.4
        arrays = ", ".join(f"T *{'restrict ' * is_restricted}{name}0" for name in "abc")
        return "\n".join([
            f"const int {self.name}_may_overlap = {int(not is_restricted)};",
            f"T {self.name}(int n, int m, int steps, {arrays}) {{",
            "T *a = a0, *b = b0, *c = c0, s = -5;",
            "int t = 0;",
            "if (n < 8 || m < 8) return 0;",
            *lines,
            "return s;",
            "}\n",
        ])


class Comparison:
    def __init__(self, build: Path, folder: Path) -> None:
        self.lanewise = build / "lanewise"
        self.source = folder / "kernels.c"
        self.program = folder / "program"
        self.driver = Path(__file__).with_name("large_driver.c")

    def hashes(self, compiler: list[str], code: Path, names: list[str], *extra: str) -> list[str]:
        run(*compiler, "-w", "-rdynamic", self.driver, code, "-lm", "-o", self.program)
        return run(self.program, *extra, *names).split()

    def emit(self, suffix: str, *options: str) -> Path:
        code = self.source.with_suffix(suffix)
        run(self.lanewise, "compile", "--cache=off", *options, self.source, "-o", code)
        return code

    def wrong(self, seeds: range, shares: Counter[str]) -> list[LargeKernel]:
        kernels = [LargeKernel(seed) for seed in seeds]
        names = [kernel.name for kernel in kernels]
        self.source.write_text(PRELUDE + "".join(kernel.text() for kernel in kernels))
        wanted = self.hashes(["gcc", "-O1"], self.source, names)
        # The sanitizer sees only scalar accesses, in functions that ask for it.
        scalar = self.emit(".ll", "--emit=ir", "--threads=3", "--disable=loop,slp", "--cpu=x86-64")
        scalar.write_text(scalar.read_text().replace(" = { n", " = { sanitize_thread n"))
        self.hashes(["clang-22", "-O1", "-fsanitize=thread"], scalar, names, "--once")
        wrong = set()
        for options in TILED, ["--threads=3"]:
            got = self.hashes(["gcc", "-O1"], self.emit(".o", "--emit=obj", *options), names)
            wrong |= {at for at, (a, b) in enumerate(zip(wanted, got, strict=True)) if a != b}
            report = json.loads(run(self.lanewise, "explain", "--json", *options, self.source))
            shares.update(name for name, _ in {(each["pass"], each["function"])
                                               for each in report["rewrites"] if each["applied"]})
        return [LargeKernel(seeds[at]) for at in sorted(wrong)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path(__file__).resolve().parents[2] / "build")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=100)
    options = parser.parse_args()
    seeds = range(options.first, options.first + options.count)
    shares: Counter[str] = Counter()
    wrong = []
    with tempfile.TemporaryDirectory() as folder:
        comparison = Comparison(options.build, Path(folder))
        for start in range(0, options.count, BATCH):
            wrong += comparison.wrong(seeds[start:][:BATCH], shares)
    for kernel in wrong:
        print(kernel.text())
    print(f"{len(wrong)} of {options.count} kernels are wrong; "
          f"{shares['threads']} have threads, and {shares['sweeps']} have tiles")
    return 1 if wrong or not shares["threads"] or not shares["sweeps"] else 0


if __name__ == "__main__":
    sys.exit(main())
