"""Runs random kernels through the differential test, and shrinks each one that fails."""

import argparse
import re
import subprocess
import sys
import tempfile
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from kernels import TILES, Kernel
from number_types import NUMBERS, NumberKernel
from records import RecordKernel
from recurrences import RECURRENCES, RecurrenceKernel

# The first seed of the kernels on records.
RECORDS = 2_000_000
# Kernels in one run of the differential test.
BATCH = 50
LEAST_VECTORIZED = 0.6
# No kernel has more runs of passes than this.
MOST_RUNS = 64


@dataclass
class Outcome:
    techniques: set[str]
    failure: str = ""


def deletions(lines: list[str]) -> Iterator[list[str]]:
    """The kernel without one statement, for each of them from the last to the first."""
    for start in reversed(range(len(lines))):
        indent = lines[start].removesuffix(lines[start].lstrip())
        if not indent or lines[start].strip() == "}":
            continue
        end = lines.index(indent + "}", start) if lines[start].endswith("{") else start
        after = end + 1
        yield lines[:start] + lines[after:]


class Campaign:
    def __init__(self, build: Path, folder: Path, samples: int, target: str = "x86-64") -> None:
        self.folder = folder
        self.explainer = [f"{build}/lanewise", "explain", "--cache=off"]
        self.tester = [f"{build}/tests/differential/lanewise_differential", f"samples={samples}"]
        if target != "x86-64":
            self.tester.append(f"target={target}")

    def test(self, *words: str | Path) -> subprocess.CompletedProcess[str]:
        return subprocess.run([*self.tester, *words], capture_output=True, text=True)

    def failure_of(self, file: Path, *options: str) -> str:
        result = self.test(file, *options)
        return result.stderr or f"status {result.returncode}" if result.returncode else ""

    def shrink(self, file: Path) -> None:
        def fails(lines: list[str]) -> bool:
            file.write_text("\n".join(lines))
            command = [*self.explainer, "--vectorizer=none", str(file)]
            compiles = subprocess.run(command, capture_output=True).returncode == 0
            return compiles and bool(self.failure_of(file))

        smallest = file.read_text().split("\n")
        while smaller := next(filter(fails, deletions(smallest)), None):
            smallest = smaller
        file.write_text("\n".join(smallest))

    def culprit(self, file: Path, failure: str) -> str:
        """The first run of a pass after which the first failing configuration fails."""
        command = re.search("rerun: .*", failure)
        options = re.findall(r"(?:cpu|width|interleave|tail)=\S+", command[0] if command else "")
        runs = bisect_left(
            range(MOST_RUNS),
            True,
            key=lambda runs: bool(self.failure_of(file, *options, f"stop-after={runs}")),
        )
        options.append(f"stop-after={runs}")
        command_line = [*self.explainer, str(file), *(f"--{option}" for option in options)]
        note = subprocess.run(command_line, capture_output=True, text=True).stderr
        return f"It first fails with {' '.join(options)}\n{note}"

    def write(self, seed: int) -> Path:
        kernel: Kernel | RecordKernel | NumberKernel | RecurrenceKernel
        if seed >= RECURRENCES:
            kernel = RecurrenceKernel(seed)
        elif seed >= NUMBERS:
            kernel = NumberKernel(seed)
        else:
            kernel = RecordKernel(seed) if RECORDS <= seed < TILES else Kernel(seed)
        file = self.folder / f"{kernel.name}.c"
        file.write_text(kernel.text())
        return file

    def fails(self, seed: int) -> bool:
        return bool(self.failure_of(self.write(seed)))

    def investigate(self, file: Path, failure: str) -> Outcome:
        if not self.failure_of(file):
            return Outcome(set(), f"{file} has failed only after other kernels\n{failure}")
        self.shrink(file)
        failure = self.failure_of(file)
        return Outcome(set(), file.read_text() + failure + self.culprit(file, failure))

    def run(self, seeds: range) -> list[Outcome]:
        files = [self.write(seed) for seed in seeds]
        outcomes = []
        while files:
            result = self.test(*files)
            for line in result.stdout.splitlines():
                files.pop(0).unlink()
                outcomes.append(Outcome(set(filter(None, line.split(",")))))
            if files:
                outcomes.append(self.investigate(files.pop(0), result.stderr))
        return outcomes


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path(__file__).resolve().parents[2] / "build")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--samples", type=int, default=1, help="configurations for each kernel")
    parser.add_argument("--target", choices=["x86-64", "aarch64"], default="x86-64")
    options = parser.parse_args()
    folder = Path(tempfile.mkdtemp(prefix="lanewise-fuzz-"))
    shares: Counter[str] = Counter()
    failures = 0
    with ThreadPoolExecutor(options.jobs) as pool:
        seeds = range(options.first, options.first + options.count)
        batches = [seeds[start:][:BATCH] for start in range(0, options.count, BATCH)]
        campaign = Campaign(options.build, folder, options.samples, options.target)
        for outcome in chain.from_iterable(pool.map(campaign.run, batches)):
            shares.update(outcome.techniques)
            if outcome.failure:
                failures += 1
                print(outcome.failure, flush=True)
    for technique, count in shares.most_common():
        print(f"{count / options.count:6.1%}  {technique}")
    if failures:
        print(f"{failures} of {options.count} kernels are wrong; they are in {folder}")
    else:
        print(f"All {options.count} kernels are right")
        folder.rmdir()
    return 1 if failures or shares["vectorized"] < LEAST_VECTORIZED * options.count else 0


if __name__ == "__main__":
    sys.exit(main())
