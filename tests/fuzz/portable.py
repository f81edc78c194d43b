"""Checks that random float kernels give the same bits on every machine under fp=portable."""

import argparse
import json
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from float_kernels import PRELUDE, FloatKernel

BUILDS = ["--vectorizer=none", "--cpu=x86-64-v2", "--cpu=x86-64-v3", "--cpu=native",
          "--target=aarch64"]
ARM = ["--target=aarch64-linux-gnu"]
QEMU = ["qemu-aarch64", "-cpu", "max,pauth=off", "-L", "/usr/aarch64-linux-gnu"]
# Kernels in one source.
BATCH = 50
LEAST_VECTORIZED = 0.5


def run(*command: str | Path) -> str:
    result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode:
        sys.exit(f"{' '.join(map(str, command))}: status {result.returncode}\n{result.stderr}")
    return result.stdout


def link(is_arm: bool, *words: str | Path) -> None:
    run("clang-22", *ARM * is_arm, "-fuse-ld=lld", "-Wl,--threads=1", *words, "-lm")


class Comparison:
    def __init__(self, build: Path, folder: Path, fp: str, builds: list[str]) -> None:
        self.lanewise = build / "lanewise"
        self.options = ["--cache=off", f"--fp={fp}"]
        self.folder = folder
        self.builds = builds
        for is_arm in (False, True):
            link(is_arm, "-O2", Path(__file__).with_name("portable_driver.c"), "-o",
                 self.driver(is_arm))

    def driver(self, is_arm: bool) -> Path:
        return self.folder / ("arm" if is_arm else "host")

    def hashes(self, source: Path, names: list[str], build: str) -> list[str]:
        is_arm = "aarch64" in build
        code, library = source.with_suffix(".o"), source.with_suffix(".so")
        run(self.lanewise, "compile", *self.options, *build.split(), source, "--emit=obj", "-o",
            code)
        link(is_arm, "-shared", "-Wl,-Bsymbolic", code, "-o", library)
        hashes = run(*QEMU * is_arm, self.driver(is_arm), library, *names).split()
        code.unlink()
        library.unlink()
        return hashes

    def vectorized(self, source: Path) -> int:
        report = json.loads(run(self.lanewise, "explain", "--json", *self.options,
                                "--cpu=x86-64-v3", source))
        packs = [each for each in report["rewrites"] if each["applied"] and each["pass"] == "slp"]
        loops = [each for each in report["loops"] if each["vectorized"]]
        return len({each["function"] for each in packs + loops})

    def compare(self, seeds: range, counts_vectors: bool) -> Counter[str]:
        texts = {kernel.name: kernel.text() for kernel in map(FloatKernel, seeds)}
        source = self.folder / f"from{seeds[0]}.c"
        source.write_text(PRELUDE + "".join(texts.values()))
        columns = [self.hashes(source, list(texts), build) for build in self.builds]
        counts: Counter[str] = Counter()
        for text, *hashes in zip(texts.values(), *columns, strict=True):
            if odd := [build for build, hash in zip(self.builds, hashes) if hash != hashes[0]]:
                print(f"{text}differs from {self.builds[0]} with {', '.join(odd)}\n", flush=True)
                counts["different"] += 1
        if counts_vectors:
            counts.update(explained=len(seeds), vectorized=self.vectorized(source))
        source.unlink()
        return counts


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path(__file__).resolve().parents[2] / "build")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--fp", default="portable", help="with strict, many kernels must differ")
    parser.add_argument("--also", action="append", default=[], metavar="OPTIONS",
                        help="another build, as in --also='--optimize=off --cpu=x86-64'")
    options = parser.parse_args()
    seeds = range(options.first, options.first + options.count)
    batches = [seeds[start:][:BATCH] for start in range(0, options.count, BATCH)]
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(options.jobs) as pool:
        comparison = Comparison(options.build, Path(folder), options.fp, BUILDS + options.also)
        is_sample = [at % 10 == 0 for at in range(len(batches))]
        counts = sum(pool.map(comparison.compare, batches, is_sample), Counter[str]())
    share = counts["vectorized"] / counts["explained"]
    print(f"{counts['different']} of {options.count} kernels differ; "
          f"{share:.0%} of a sample are vector code with AVX2")
    return 1 if counts["different"] or share < LEAST_VECTORIZED else 0


if __name__ == "__main__":
    sys.exit(main())
