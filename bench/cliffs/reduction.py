"""Makes slow generated kernels plainer, one choice at a time, while they stay about as slow."""

from pathlib import Path

from .kernels import Kernel, generate
from .peers import NAMES
from .race import SLOW, Result, Track

# How much of its speed a kernel may regain, and how many choices are tried for each.
SLACK = 1.25
MOST_TRIES = 24


def _next_try(kernel: Kernel, tried: set[str], folder: Path) -> Kernel | None:
    """Dropping statements comes first, since that removes other choices with them."""
    labels = [label for label in kernel.fancy if label not in tried]
    if kernel.seed is None or not labels:
        return None
    label = min(labels, key=lambda label: (not label.endswith(" steps"), label.endswith(" kind")))
    tried.add(label)
    return generate(kernel.seed, folder, kernel.plain | {label})


def reduce(track: Track, slow: list[Result], folder: Path) -> dict[Kernel, Result]:
    """The plainest form of each generated kernel that has one. They advance together, so that the
    peers compile in batches."""
    slow = [result for result in slow if result.kernel.seed is not None]
    best = {result.kernel.seed: result for result in slow}
    limits = {seed: min(result.over_best * SLACK, max(SLOW, result.over_best))
              for seed, result in best.items()}
    # Losing to another peer would be another cliff.
    rivals = {seed: min(NAMES, key=result.over) for seed, result in best.items()}
    tried: dict[int | None, set[str]] = {seed: set() for seed in best}
    for _ in range(MOST_TRIES):
        tries = [_next_try(result.kernel, tried[seed], folder) for seed, result in best.items()]
        for result in track.race([kernel for kernel in tries if kernel]):
            seed = result.kernel.seed
            if result.over(rivals[seed]) <= limits[seed]:
                best[seed] = result
    reduced = {old.kernel: new for old in slow if (new := best[old.kernel.seed]) is not old}
    for result in reduced.values():
        result.kernel.write()
    return reduced
