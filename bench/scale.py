"""Compiles sources of one size and of ten times that size, and prints how time and memory grow."""

import argparse
import json
import os
import re
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

EACH = "for (long i = 0; i < n; i++)"
RELAXED = "#pragma float_control(precise, off)\n"
DISJOINT = "float *restrict x, float *restrict y"


def kernel(body: str, parameters: str = "float *x, float *y", name: str = "f") -> str:
    return f"void {name}(long n, {parameters}) {{\n{body}\n}}\n"


def lines(count: int, line: str) -> str:
    return "\n".join(line.replace("#", str(k + 1)) for k in range(count))


def nest(depth: int) -> str:
    heads = lines(depth, "for (long i# = 0; i# < n; i#++)")
    return kernel(f"{heads} y[i{depth}] += x[i1];")


def products(count: int, element: str, pragma: str = "") -> str:
    terms = lines(count, "s += x[#] * y[#];")
    return kernel(f"{pragma}{element} s = 0;\n{terms}\n*y = s;", f"{element} *x, {element} *y")


def cases(count: int) -> str:
    arms = lines(count, f"case #: {EACH} y[i] += *x; break;")
    return kernel(f"switch ((int)*x) {{\n{arms} }}")


def checked_nests(count: int) -> str:
    body = "{ if (i * n + j >= size) __builtin_trap(); y[i * n + j] += x[j] * #; }"
    nests = lines(count, f"{EACH} for (long j = 0; j < n; j++) {body}")
    return kernel(nests, "unsigned long size, float *x, float *y")


SHAPES: dict[str, tuple[int, Callable[[int], str]]] = {
    "functions": (100, lambda k: lines(k, kernel(f"{EACH} y[i] += x[i] * #;", name="f#"))),
    "loops": (100, lambda k: kernel(lines(k, f"{EACH} y[i] += x[i] * #;"))),
    "restrict loops": (100, lambda k: kernel(lines(k, f"{EACH} y[i] += x[i] * #;"), DISJOINT)),
    "loops in a loop": (
        100,
        lambda k: kernel(f"while (*x > 0) {{\n{lines(k, f'{EACH} y[i] += x[i] * #;')} }}"),
    ),
    "loops in cases": (100, cases),
    "short loops": (
        100,
        lambda k: kernel(lines(k, "for (int i = 0; i < 16; i++) y[i] += x[i + #];")),
    ),
    "searches": (100, lambda k: kernel(lines(k, f"{EACH} if (x[i] == #) {{ y[#] = i; break; }}"))),
    "nests": (
        20,
        lambda k: kernel(lines(k, f"{EACH} for (long j = 0; j < n; j++) y[j*n+i] += x[j] * #;")),
    ),
    "checked nests": (20, checked_nests),
    "statements": (
        50,
        lambda k: kernel(f"{EACH} {{ float t = x[i];\n{lines(k, 't = t * t + #;')}\ny[i] = t; }}"),
    ),
    "accesses": (15, lambda k: kernel(f"{EACH} {{\n{lines(k, 'y[i + # * n] = x[i + #];')} }}")),
    "pointers": (
        10,
        lambda k: kernel(
            f"{EACH} {{\n{lines(k, 'p#[i] += x[i];')} }}", lines(k, "float *p#,") + " float *x"
        ),
    ),
    "branches": (10, lambda k: kernel(f"{EACH} {{\n{lines(k, 'if (x[i] > #) y[i] *= #;')} }}")),
    "exits": (
        10,
        lambda k: kernel(f"{EACH} {{\n{lines(k, 'if (x[i + #] > #) { *y = #; break; }')} }}"),
    ),
    "sums": (
        10,
        lambda k: kernel(
            f"{lines(k, 'int s# = 0;')} {EACH} {{\n{lines(k, 's# += x[i] ^ #;')} }}"
            + lines(k, "y[#] = s#;"),
            "int *x, int *y",
        ),
    ),
    "branch depth": (
        10,
        lambda k: kernel(f"{EACH} {{\n{lines(k, 'if (x[i + #] > 0) { y[i] += #;')} {'}' * k} }}"),
    ),
    "loop depth": (4, nest),
    "stores": (500, lambda k: kernel(lines(k, "y[#] = x[#] * #;"))),
    "restrict stores": (500, lambda k: kernel(lines(k, "y[#] = x[#] * #;"), DISJOINT)),
    "float products": (500, lambda k: products(k, "float")),
    "relaxed products": (500, lambda k: products(k, "float", RELAXED)),
    "int products": (500, lambda k: products(k, "int")),
}


@dataclass(order=True)
class Cost:
    milliseconds: float
    own_milliseconds: float
    megabytes: float


def cost_of(program: Path, source: Path) -> Cost:
    """Of a whole compile, from the source to an object."""
    command = [str(program), "compile", "--emit=obj", "--cache=off", "--log=on", str(source)]
    command += ["-o", str(source.with_suffix(".o"))]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        assert process.stderr
        log = process.stderr.read()
        usage = os.wait4(process.pid, 0)[2]
    times = re.search(r" in ([\d.]+) ms .* vectorize ([\d.]+)", log)
    if not times:
        raise SystemExit(log)
    return Cost(float(times[1]), float(times[2]), usage.ru_maxrss / 1024)


def is_over_budget(program: Path, source: Path) -> bool:
    command = [str(program), "explain", "--json", "--cache=off", str(source)]
    report = json.loads(subprocess.check_output(command))
    return any(remark["code"] == "budget" for remark in report["loops"] + report["rewrites"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path(__file__).resolve().parents[1] / "build")
    parser.add_argument("--runs", type=int, default=3, help="of which the best counts")
    parser.add_argument("shapes", nargs="*", help=f"some of: {', '.join(SHAPES)}")
    options = parser.parse_args()
    program = options.build / "lanewise"
    print(f"{'':16}{'sizes':>12}{'compile, ms':>20}{'our passes, ms':>20}{'peak, MB':>20}")
    for name in options.shapes or SHAPES:
        size, source = SHAPES[name]
        costs = []
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder) / "source.c"
            for count in (size, 10 * size):
                file.write_text(source(count))
                costs.append(min(cost_of(program, file) for _ in range(options.runs)))
            stops = is_over_budget(program, file)
        small, large = costs
        print(
            f"{name:16}{size:6}{10 * size:6}"
            f"{small.milliseconds:12.0f}{large.milliseconds:8.0f}"
            f"{small.own_milliseconds:12.0f}{large.own_milliseconds:8.0f}"
            f"{small.megabytes:12.0f}{large.megabytes:8.0f}"
            f"{'  budget' if stops else ''}",
            flush=True,
        )


if __name__ == "__main__":
    main()
