"""Times the Python package beside Numba. Run it as `./dev bench-python`."""

import copy
import statistics
import time
import timeit
from collections.abc import Callable
from functools import partial
from typing import Any

import lanewise
import numba
import numpy
from loops import KERNELS


def first_call(build: Callable[[], Any], arguments: dict[str, Any]) -> tuple[Any, Any, float]:
    start = time.perf_counter()
    kernel = build()
    result = kernel(**arguments)
    return kernel, result, time.perf_counter() - start


def main() -> None:
    # Each one's very first compile also loads its compiler, which is not what is compared.
    numba.njit(lambda a: a)(1)
    empty = lanewise.compile("int f(int a) { return a; }").f
    print(f"Numba {numba.__version__}   first call, ms      later calls, µs")
    print(f"{'':14}{'Lanewise':>9}{'Numba':>8}{'Lanewise':>12}{'Numba':>9}")
    starts, speeds = [], []
    for function, ours, source in KERNELS:
        theirs = copy.deepcopy(ours)
        own, result, own_start = first_call(lambda: lanewise.compile(source).f, ours)
        peer, wanted, peer_start = first_call(lambda: numba.njit(function), theirs)
        assert result == wanted, function
        for name in ours:
            # C fuses multiplies and adds, and Numba does not.
            numpy.testing.assert_allclose(ours[name], theirs[name], rtol=1e-5)
        calls = partial(own, **ours), partial(peer, *ours.values())
        rounds = [[timeit.timeit(call, number=20) / 20 for call in calls] for _ in range(30)]
        own_time, peer_time = numpy.min(rounds, axis=0)
        print(
            f"{function.__name__:14}{1e3 * own_start:9.0f}{1e3 * peer_start:8.0f}"
            f"{1e6 * own_time:12.1f}{1e6 * peer_time:9.1f}"
        )
        starts.append(peer_start / own_start)
        speeds.append(peer_time / own_time)
    start, speed = map(statistics.geometric_mean, (starts, speeds))
    overhead = min(timeit.repeat(partial(empty, a=1), number=1000, repeat=30)) * 1e3
    print(f"Geometric means of Numba's time over Lanewise's: {start:.1f} and {speed:.2f}.")
    print(f"A call that does nothing takes {overhead:.1f} µs.")


if __name__ == "__main__":
    main()
