"""Races generated kernels, or kernel files, beside scalar code, Clang and GCC, and shows those on
which Lanewise is slowest. The exit status is 1 if a kernel is wrong, crashes or does not build."""

import argparse
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from . import kernels, summary
from .peers import ROOT, Peers
from .race import Track
from .reduction import reduce
from .timer import Failure, Timer


def setting(text: str) -> tuple[str, str]:
    name, value = text.split("=", 1)
    return name, value


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev cliffs", description=__doc__)
    add = parser.add_argument
    add("paths", nargs="*", type=Path,
        help="kernel files or folders, also by their names in bench/kernels, in place of seeds")
    add("--first", type=int, default=0, help="the first seed (0)")
    add("--count", type=int, default=300, help="how many seeds (300)")
    add("--style", action="append", choices=sorted({style.__name__ for style in kernels.STYLES}),
        metavar="STYLE", help="keep only the seeds of this style; it may repeat")
    add("--gcc", default="gcc", help="the GCC to race (gcc)")
    add("--cpu", default="native", help="the CPU to compile for (native)")
    add("--option", type=setting, action="append", default=[], metavar="NAME=VALUE",
        help="an option for Lanewise; it may repeat")
    add("--worst", type=int, default=15, help="how many of the worst to show (15)")
    add("--reduce", type=int, default=3, help="how many of those to reduce (3)")
    add("--build", type=Path, default=ROOT / "build", help="the build folder (build)")
    add("--out", type=Path, help="where kernels and results.tsv go (BUILD/cliffs)")
    add("--cache", type=Path, default=ROOT / ".cache/cliffs",
        help="where the peers' code is kept (.cache/cliffs)")
    options = parser.parse_args()
    options.out = options.out or options.build / "cliffs"
    options.paths = [path if path.exists() else ROOT / "bench/kernels" / path
                     for path in options.paths]
    return options


def choose_kernels(options: argparse.Namespace) -> list[kernels.Kernel]:
    if options.paths:
        return kernels.read(options.paths)
    seeds = range(options.first, options.first + options.count)
    chosen = [kernel for seed in seeds if (kernel := kernels.generate(seed, options.out))
              and (not options.style or kernel.style in options.style)]
    for kernel in chosen:
        kernel.write()
    return chosen


def hunt(options: argparse.Namespace, timer: Timer, scratch: Path) -> bool:
    chosen = choose_kernels(options)
    if not chosen:
        raise Failure("there are no kernels to race; check the paths, --count and --style")
    peers = Peers(options.gcc, options.cpu, timer, options.cache.resolve(), scratch)
    print(f"{len(chosen)} kernels for {options.cpu}, beside", " and ".join(peers.versions.values()),
          end="\n\n", flush=True)
    track = Track(peers, timer, scratch)
    if results := track.race(chosen):
        options.out.mkdir(parents=True, exist_ok=True)
        (options.out / "results.tsv").write_text(summary.table_of(results))
        worst = summary.worst_of(results, options.worst)
        summary.print_worst(worst, reduce(track, worst[:options.reduce], options.out / "reduced"))
        summary.print_predictions(results, options.worst // 2)
        summary.print_styles(results)
        summary.print_totals(results)
    for kernel, reason in track.failures.items():
        print(f"FAILED {kernel.path}: {reason}")
    print(f"{sum(kernel not in track.failures for kernel in chosen)} of {len(chosen)} are right.")
    return not track.failures


def main() -> int:
    options = parse_options()
    timer = Timer(options.build / "bench/lanewise_timer", [("cpu", options.cpu), *options.option])
    try:
        with tempfile.TemporaryDirectory() as scratch, closing(timer):
            return 0 if hunt(options, timer, Path(scratch)) else 1
    except (OSError, Failure) as error:
        print(f"./dev cliffs: {error}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
