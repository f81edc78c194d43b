"""Compares random kernels that are aimed at LLVM's back end with GCC's code at -O0."""

import argparse
import re
import sys
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import product
from pathlib import Path

from generator import Kernel, generate
from routes import LEVELS, ROUTES, BadKernel, Route, failures_of, is_doubtful, source_of

BATCH = 200


def simpler(lines: list[str]) -> Iterator[list[str]]:
    """The lines without one statement, or with one value replaced by one of its operands."""
    for index in reversed(range(len(lines))):
        before, line, after = lines[:index], lines[index], lines[index + 1:]
        if not line.endswith(";"):
            continue
        yield before + after
        if found := re.fullmatch(r"(.+) (t\d+) = (.+);", line):
            for operand in dict.fromkeys(re.findall(r"\bt\d+\b", found[3])):
                # A float may not fit an integer.
                is_safe = any(each.startswith(f"{found[1]} {operand} ") for each in before)
                if is_safe and operand != found[3]:
                    yield before + [f"{found[1]} {found[2]} = {operand};"] + after


def shrink(build: Path, route: Route, kernel: Kernel) -> Kernel:
    def fails(lines: list[str]) -> bool:
        try:
            return bool(failures_of(build, route, [replace(kernel, lines=lines)]))
        except BadKernel:
            return False

    while lines := next(filter(fails, simpler(kernel.lines)), None):
        kernel = replace(kernel, lines=lines)
    return kernel


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path(__file__).resolve().parents[2] / "build")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=3000)
    parser.add_argument("--batch", type=int, default=BATCH, help="kernels in one compile")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--route", action="append", choices=ROUTES, help="by default, all in turn")
    parser.add_argument("--cpu", action="append", choices=LEVELS, help="by default, all in turn")
    parser.add_argument("--skip-workaround", action="append", default=[], metavar="NAME",
                        help="for the routes jit and ir")
    parser.add_argument("--shrink", action="store_true", help="make each failing kernel small")
    options = parser.parse_args()
    build = options.build.resolve()
    routes = [Route(name, cpu, tuple(options.skip_workaround))
              for name, cpu in product(options.route or ROUTES, options.cpu or LEVELS)]
    end = options.first + options.count

    def run(start: int) -> Counter[str]:
        route = routes[start // options.batch % len(routes)]
        kernels = [generate(seed) for seed in range(start, min(start + options.batch, end))]
        failures = failures_of(build, route, kernels)
        counts = Counter({f"{route}{' (emulated)' * route.is_emulated}": len(kernels)})
        for kernel in filter(lambda kernel: kernel.name in failures, kernels):
            if is_doubtful(build, route, kernel):
                counts["doubtful"] += 1
                continue
            counts["wrong"] += 1
            text = source_of([shrink(build, route, kernel)]) if options.shrink else ""
            flags = f"{route} --first {kernel.name[1:]} --count 1"
            print(f"{flags}: {failures[kernel.name]}\n{text}", end="", flush=True)
        return counts

    with ThreadPoolExecutor(options.jobs) as pool:
        counts = sum(pool.map(run, range(options.first, end, options.batch)), Counter[str]())
    wrong, doubtful = counts.pop("wrong", 0), counts.pop("doubtful", 0)
    for name, count in counts.items():
        print(f"{count:7} {name}")
    if doubtful:
        print(f"{doubtful} failed with an instruction that Bochs gets wrong, and are not judged")
    print(f"{wrong} of {options.count} kernels are wrong")
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
