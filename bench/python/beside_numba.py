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


def add(x: Any, y: Any, z: Any) -> None:
    for i in range(x.size):
        z[i] = x[i] + y[i]


def time_small_calls() -> None:
    source = """void f(long n, const float x[n], const float y[n], float z[n]) {
      for (long i = 0; i < n; i++) z[i] = x[i] + y[i];
    }"""
    names = {"own": lanewise.compile(source).f, "peer": numba.njit(add)}
    names |= {name: numpy.ones(8, "float32") for name in "xyz"}
    print("A call with three arrays of 8 floats, ns")
    for style, words in ("by position", "x, y, z"), ("by name", "x=x, y=y, z=z"):
        timers = [timeit.Timer(f"{f}({words})", globals=names) for f in ("own", "peer")]
        own, peer = numpy.min([[t.timeit(10_000) for t in timers] for _ in range(30)], axis=0)
        print(f"{style:31}{1e5 * own:12.0f}{1e5 * peer:9.0f}")


def main() -> None:
    # Each one's very first compile also loads its compiler, which is not what is compared.
    numba.njit(lambda a: a)(1)
    lanewise.compile("int f(int a) { return a; }").f(1)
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
        calls = partial(own, *ours.values()), partial(peer, *ours.values())
        rounds = [[timeit.timeit(call, number=20) / 20 for call in calls] for _ in range(30)]
        own_time, peer_time = numpy.min(rounds, axis=0)
        print(
            f"{function.__name__:14}{1e3 * own_start:9.0f}{1e3 * peer_start:8.0f}"
            f"{1e6 * own_time:12.1f}{1e6 * peer_time:9.1f}"
        )
        starts.append(peer_start / own_start)
        speeds.append(peer_time / own_time)
    start, speed = map(statistics.geometric_mean, (starts, speeds))
    print(f"Geometric means of Numba's time over Lanewise's: {start:.1f} and {speed:.2f}.")
    time_small_calls()


if __name__ == "__main__":
    main()
