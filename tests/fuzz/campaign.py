"""Runs random kernels through the differential test, and shrinks each one that fails."""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from kernels import Kernel

# Of the differential test's configurations, each kernel gets this many.
SAMPLES = 3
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
    def __init__(self, build: Path, folder: Path) -> None:
        self.build = build
        self.folder = folder
        self.explainer = [f"{build}/lanewise", "explain", "--cache=off"]

    def failure_of(self, file: Path, *options: str) -> str:
        program = self.build / "tests/differential/lanewise_differential"
        result = subprocess.run(
            [program, file, f"samples={SAMPLES}", *options], capture_output=True, text=True
        )
        return result.stdout + result.stderr if result.returncode else ""

    def explain(self, file: Path) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            [*self.explainer, "--json", "--width=8", "--cpu=x86-64-v4", str(file)],
            capture_output=True,
            text=True,
        )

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
        kernel = Kernel(seed)
        file = self.folder / f"{kernel.name}.c"
        file.write_text(kernel.text())
        return file

    def fails(self, seed: int) -> bool:
        return bool(self.failure_of(self.write(seed)))

    def run(self, seed: int) -> Outcome:
        file = self.write(seed)
        if self.failure_of(file):
            self.shrink(file)
            failure = self.failure_of(file)
            return Outcome(set(), file.read_text() + failure + self.culprit(file, failure))
        explained = self.explain(file)
        if explained.returncode:
            return Outcome(set(), f"{file}: explain has failed\n{explained.stderr}")
        report = json.loads(explained.stdout)
        if faults := [
            loop["reason"] for loop in report["loops"] if loop["code"] == "internal-error"
        ]:
            return Outcome(set(), f"{file}: {faults[0]}")
        file.unlink()
        used = [
            ["vectorized", *loop["techniques"]] for loop in report["loops"] if loop["vectorized"]
        ]
        passes = [rewrite["pass"] for rewrite in report["rewrites"] if rewrite["applied"]]
        used += [passes, ["vectorized"] * ("slp" in passes)]
        return Outcome({technique for techniques in used for technique in techniques})


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path(__file__).resolve().parents[2] / "build")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()
    folder = Path(tempfile.mkdtemp(prefix="lanewise-fuzz-"))
    shares: Counter[str] = Counter()
    failures = 0
    with ThreadPoolExecutor(options.jobs) as pool:
        seeds = range(options.first, options.first + options.count)
        for outcome in pool.map(Campaign(options.build, folder).run, seeds):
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
