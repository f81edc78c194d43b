"""Compiles sources of one size and of ten times that size, and prints how time and memory grow."""

import argparse
import json
import os
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

EACH = "for (long i = 0; i < n; i++)"
RUNS = 3


def kernel(body: str, parameters: str = "float *x, float *y", name: str = "f") -> str:
    return f"void {name}(long n, {parameters}) {{\n{body}\n}}\n"


def lines(count: int, line: str) -> str:
    return "\n".join(line.replace("#", str(k + 1)) for k in range(count))


def nest(depth: int) -> str:
    heads = lines(depth, "for (long i# = 0; i# < n; i#++)")
    return kernel(f"{heads} y[i{depth}] += x[i1];")


SHAPES: dict[str, tuple[int, Callable[[int], str]]] = {
    "functions": (20, lambda k: lines(k, kernel(f"{EACH} y[i] += x[i] * #;", name="f#"))),
    "loops": (20, lambda k: kernel(lines(k, f"{EACH} y[i] += x[i] * #;"))),
    "searches": (20, lambda k: kernel(lines(k, f"{EACH} if (x[i] == #) {{ y[#] = i; break; }}"))),
    "nests": (
        5,
        lambda k: kernel(lines(k, f"{EACH} for (long j = 0; j < n; j++) y[j*n+i] += x[j] * #;")),
    ),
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
    "straight line": (
        200,
        lambda k: kernel(lines(k, "y[#] = x[#] * #;"), "float *x, float *restrict y"),
    ),
}


@dataclass(order=True)
class Cost:
    milliseconds: float
    own_milliseconds: float
    megabytes: float
    is_over_budget: bool


def cost_of(program: Path, source: str) -> Cost:
    with tempfile.NamedTemporaryFile("w", suffix=".c") as file:
        file.write(source)
        file.flush()
        command = [str(program), "explain", "--json", "--cache=off", file.name]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
            assert process.stdout
            report = json.load(process.stdout)
            usage = os.wait4(process.pid, 0)[2]
    return Cost(
        report["timings"]["compile_ms"],
        report["timings"]["vectorize_ms"],
        usage.ru_maxrss / 1024,
        any(remark["code"] == "budget" for remark in report["loops"] + report["rewrites"]),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path(__file__).resolve().parents[1] / "build")
    parser.add_argument("shapes", nargs="*", help=f"some of: {', '.join(SHAPES)}")
    options = parser.parse_args()
    print(f"{'':14}{'sizes':>12}{'compile, ms':>20}{'our passes, ms':>20}{'peak, MB':>20}")
    for name in options.shapes or SHAPES:
        size, source = SHAPES[name]
        small, large = (
            min(cost_of(options.build / "lanewise", source(count)) for _ in range(RUNS))
            for count in (size, 10 * size)
        )
        print(
            f"{name:14}{size:6}{10 * size:6}"
            f"{small.milliseconds:12.0f}{large.milliseconds:8.0f}"
            f"{small.own_milliseconds:12.0f}{large.own_milliseconds:8.0f}"
            f"{small.megabytes:12.0f}{large.megabytes:8.0f}"
            f"{'  budget' if large.is_over_budget else ''}",
            flush=True,
        )


if __name__ == "__main__":
    main()
