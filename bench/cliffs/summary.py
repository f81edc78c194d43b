"""Prints what a run found."""

import math
import os
from statistics import geometric_mean, median

from .kernels import Kernel
from .peers import NAMES
from .race import CLIFF, SLOW, UNDER_SCALAR, Result

# A loop that runs this often hides what it costs to enter and to leave.
LONG_LOOP = 500


def _path(result: Result) -> str:
    return os.path.relpath(result.kernel.path)


def _speeds(result: Result) -> str:
    return ", ".join(f"{result.over(name):.2f} of {name}" for name in NAMES)


def worst_of(results: list[Result], count: int) -> list[Result]:
    """The slowest outliers. One stands for all generated kernels of its style and verdicts."""
    distinct: dict[object, Result] = {}
    for result in sorted(results, key=lambda result: result.over_best):
        kernel = result.kernel
        verdicts = tuple(loop.verdict.split(": ", 1)[1] for loop in result.loops)
        if result.is_outlier:
            distinct.setdefault(kernel if kernel.seed is None else (kernel.style, verdicts), result)
    return list(distinct.values())[:count]


def print_worst(worst: list[Result], reduced: dict[Kernel, Result]) -> None:
    for result in worst:
        print(f"{result.over_best:.2f}  {_path(result)} ({result.kernel.style}): {_speeds(result)}")
        shown = reduced.get(result.kernel, result)
        if shown is not result:
            print(f"      reduced to {_path(shown)}: {_speeds(shown)}")
        for loop in shown.loops:
            print(f"      {loop.verdict}")
    if worst:
        print()


def print_styles(results: list[Result]) -> None:
    print(f"{'style':14}{'kernels':>8}{'/ best':>8}{'/ scalar':>10}{'worst':>7}"
          f"{f'< {SLOW}':>8}{'cliffs':>8}")
    for style in sorted({result.kernel.style for result in results}):
        group = [result for result in results if result.kernel.style == style]
        speeds = [result.over_best for result in group]
        print(f"{style:14}{len(group):8}{geometric_mean(speeds):8.2f}"
              f"{geometric_mean(result.over('scalar') for result in group):10.2f}"
              f"{min(speeds):7.2f}{sum(speed < SLOW for speed in speeds):8}"
              f"{sum(result.is_cliff for result in group):8}")
    print()


def print_predictions(results: list[Result], count: int) -> None:
    single = [result for result in results
              if len(result.loops) == 1 and result.kernel.trips >= LONG_LOOP]
    for name in ("scalar", "Lanewise"):
        rows = []
        for result in single:
            loop, times = result.loops[0], result.nanoseconds
            predicted = loop.scalar_cycles if name == "scalar" else loop.cycles
            measured = times[name] / times["cycle"] / result.kernel.trips
            if predicted > 0:
                rows.append((math.exp(abs(math.log(predicted / measured))), predicted, measured,
                             result))
        if not rows:
            continue
        rows.sort(key=lambda row: -row[0])
        print(f"Cycles of {name} code in {len(rows)} long loops: the model is off by a median "
              f"factor of {median(row[0] for row in rows):.2f}, and within 1.5 for "
              f"{sum(row[0] <= 1.5 for row in rows) / len(rows):.0%}. Predicted over measured "
              f"has a mean of {geometric_mean(row[1] / row[2] for row in rows):.2f}.")
        for _, predicted, measured, result in rows[:count]:
            print(f"  {predicted:7.2f} predicted, {measured:7.2f} measured  {_path(result)} "
                  f"({result.kernel.style}) {result.loops[0].verdict[:70]}")
        print()


def print_totals(results: list[Result]) -> None:
    def names(chosen: list[Result]) -> str:
        ordered = sorted(chosen, key=lambda result: result.over_best)
        return f"{len(chosen)}" + ": " * bool(chosen) + " ".join(
            result.kernel.path.stem for result in ordered)

    slow = sum(result.over_best < SLOW for result in results)
    print(f"Mean speed over the best peer: {geometric_mean(r.over_best for r in results):.3f}")
    print(f"Under {SLOW} of the best peer: {slow} of {len(results)}, {slow / len(results):.1%}")
    print(f"Under {CLIFF} of the best peer: {names([r for r in results if r.over_best < CLIFF])}")
    print(f"Under {UNDER_SCALAR} of scalar code: "
          f"{names([r for r in results if r.over('scalar') < UNDER_SCALAR])}")
    if drifting := [result for result in results if result.drifts]:
        print(f"Floats overflow or underflow, which may distort the times: {names(drifting)}")


def table_of(results: list[Result]) -> str:
    """Every result, as tabbed fields."""
    names = (*NAMES, "Lanewise")
    lines = [["kernel", "style", "over best", *(f"{name} ns" for name in names), "verdicts"]]
    lines += [[result.kernel.path.stem, result.kernel.style, f"{result.over_best:.3f}",
               *(f"{result.nanoseconds[name]:.1f}" for name in names),
               "; ".join(loop.verdict for loop in result.loops)] for result in results]
    return "".join("\t".join(line) + "\n" for line in lines)
