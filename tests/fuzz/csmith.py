"""Compares the checksums that Csmith's programs print, with Lanewise's passes and without them."""

import argparse
import json
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from random import Random

# Some of Csmith's programs never end. Such a seed is skipped.
SCALAR_SECONDS = 4
VECTOR_SECONDS = 60
HEADERS = "-I/usr/include/csmith"


def options_for(seed: int) -> list[str]:
    random = Random(seed)
    return [
        f"--cpu={random.choice(['native', 'x86-64-v3', 'x86-64-v2'])}",
        f"--width={random.choice(['auto', 2, 4, 4, 8, 16])}",
        f"--tail={random.choice(['masked', 'scalar'])}",
    ]


def generate(seed: int, file: Path) -> None:
    # A volatile access keeps its loop scalar, and longer arrays give longer loops.
    shape = "--no-argc --no-volatiles --max-funcs 4 --max-array-dim 2 --max-array-len-per-dim 40"
    command = ["csmith", "--seed", str(seed), *shape.split(), "--output", str(file)]
    # Csmith leaves a file in its working folder, and two runs would race to write it.
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(command, cwd=folder, check=True)


def is_endless(file: Path) -> bool:
    """C leaves an endless loop without effects undefined, so optimized code may crash instead."""
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder) / "unoptimized"
        subprocess.run(["gcc", "-w", HEADERS, file, "-o", program], check=True)
        try:
            subprocess.run([program], capture_output=True, timeout=SCALAR_SECONDS)
        except subprocess.TimeoutExpired:
            return True
    return False


def verdict_on(build: Path, folder: Path, seed: int) -> str:
    file = folder / f"csmith_{seed}.c"
    generate(seed, file)
    options = options_for(seed)

    def lanewise(seconds: int, *words: str) -> str:
        command = [f"{build}/lanewise", *words, "--cache=off", HEADERS, *options]
        return subprocess.run(
            command, capture_output=True, text=True, timeout=seconds, check=True
        ).stdout

    try:
        wanted = lanewise(SCALAR_SECONDS, "run", str(file), "main", "--vectorizer=none")
    except subprocess.SubprocessError as error:
        if isinstance(error, subprocess.TimeoutExpired) or is_endless(file):
            file.unlink()
            return "skipped"
        print(error, flush=True)
        return "wrong"
    try:
        got = lanewise(VECTOR_SECONDS, "run", str(file), "main")
        loops = json.loads(lanewise(VECTOR_SECONDS, "explain", "--json", str(file)))["loops"]
    except subprocess.SubprocessError as error:
        print(error, flush=True)
        return "wrong"
    faults = [loop["reason"] for loop in loops if loop["code"] == "internal-error"]
    if faults or got != wanted or "checksum" not in wanted:
        print(file, *options, *faults, f"printed {got!r} for {wanted!r}", flush=True)
        return "wrong"
    file.unlink()
    return "right, with a vector loop" if any(loop["vectorized"] for loop in loops) else "right"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path(__file__).resolve().parents[2] / "build")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()
    folder = Path(tempfile.mkdtemp(prefix="lanewise-csmith-"))
    with ThreadPoolExecutor(options.jobs) as pool:
        seeds = range(options.first, options.first + options.count)
        verdicts = Counter(pool.map(partial(verdict_on, options.build, folder), seeds))
    for verdict, count in verdicts.most_common():
        print(f"{count:6}  {verdict}")
    if verdicts["wrong"] or verdicts["skipped"] == options.count:
        return 1
    folder.rmdir()
    return 0


if __name__ == "__main__":
    sys.exit(main())
