"""Shows that the random kernels can fail: plants one bug at a time, and runs seeds until one does.

It edits and builds the tree that it is given, and restores each file. Give it a scratch clone.
"""

import argparse
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from campaign import Campaign


@dataclass(frozen=True)
class Bug:
    file: str
    right: str
    wrong: str


BUGS = {
    "alias guard one lane short": Bug(
        "analysis/guard.cpp", "fact->stride * (lanes_ - 1)", "fact->stride * (lanes_ - 2)"
    ),
    "reduction ignores its mask": Bug(
        "loop/lower/reductions.cpp", "step.active(part, scan->mask())", "step.active(part)"
    ),
    "mask of a reversed store not reversed": Bug(
        "loop/lower/memory.cpp",
        "inMemoryOrder(step, step.active(part, mask), *stride), store->details",
        "step.active(part, mask), store->details",
    ),
    "argmin takes the other tie": Bug(
        "loop/lower/choices.cpp",
        "!wins_ || CmpInst::isTrueWhenEqual(*wins_) || CmpInst::isNonStrictPredicate(*wins_)",
        "true",
    ),
    "integers divided in single precision": Bug(
        "loop/lower/division.cpp", "real = bits <= 16 ?", "real = bits <= 32 ?"
    ),
    "compress drops the last store": Bug(
        "loop/lower/packing.cpp",
        "if (store->mask() || (!step.activeEnd() && part + 1 < step.parts))",
        "if (store)",
    ),
    "narrowing forgets shifted bits": Bug(
        "loop/transform/narrow.cpp",
        "needed = passed + constant->getLimitedValue(recipe->bits());",
        "needed = passed;",
    ),
    "dependence one iteration too far": Bug(
        "analysis/dependences.cpp",
        "std::max<std::int64_t>(-high, 1)",
        "std::max<std::int64_t>(-high, 1) + 1",
    ),
    "read-ahead crosses pages": Bug(
        "analysis/read_ahead.cpp", "plan_.streams.push_back(stream);", "(void)stream;"
    ),
    "packed accesses pass each other": Bug(
        "block/slp/memory.cpp",
        "isModSet(effect) : isModOrRefSet(effect)",
        "false : isModSet(effect)",
    ),
}


@contextmanager
def planted(bug: Bug, tree: Path) -> Iterator[None]:
    file = tree / "vectorize" / bug.file
    text = file.read_text()
    if text.count(bug.right) != 1:
        sys.exit(f"{file} no longer has one '{bug.right}'; update that bug")
    try:
        file.write_text(text.replace(bug.right, bug.wrong))
        build = [f"{tree}/dev", "build", "lanewise_cli", "lanewise_differential"]
        subprocess.run(build, stdout=subprocess.DEVNULL, check=True)
        yield
    finally:
        file.write_text(text)


def first_failure(tree: Path, count: int, jobs: int) -> int | None:
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(jobs) as pool:
        failures = pool.map(Campaign(tree / "build", Path(folder), samples=3).fails, range(count))
        found = next((seed for seed, fails in enumerate(failures) if fails), None)
        pool.shutdown(cancel_futures=True)
    return found


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tree", type=Path)
    parser.add_argument("bugs", nargs="*", default=list(BUGS), help="the default is all of them")
    parser.add_argument("--count", type=int, default=2000, help="the most seeds for one bug")
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()
    missed = 0
    for name in options.bugs:
        with planted(BUGS[name], options.tree):
            seed = first_failure(options.tree, options.count, options.jobs)
        print(f"{name}: {'missed' if seed is None else f'caught by seed {seed}'}", flush=True)
        missed += seed is None
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
