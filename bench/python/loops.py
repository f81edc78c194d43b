"""Ten kernels, each as C and as the same loop for Numba."""

from collections.abc import Callable
from typing import Any

import numpy

SIZE = 100_000
random = numpy.random.default_rng(1)


def floats(*shape: int) -> Any:
    return random.random(shape or SIZE, "float32")


def integers(dtype: str, limit: int) -> Any:
    return random.integers(0, limit, SIZE).astype(dtype)


def saxpy(a: Any, x: Any, y: Any) -> None:
    for i in range(x.size):
        y[i] = a * x[i] + y[i]


def count_above(limit: Any, x: Any) -> int:
    count = 0
    for i in range(x.size):
        count += x[i] > limit
    return count


def stencil(x: Any, y: Any) -> None:
    for i in range(x.size - 2):
        y[i] = x[i] + x[i + 1] + x[i + 2]


def find(wanted: Any, x: Any) -> int:
    for i in range(x.size):
        if x[i] == wanted:
            return i
    return -1


def argmin(x: Any) -> int:
    best, least = 0, x[0]
    for i in range(x.size):
        if x[i] < least:
            best, least = i, x[i]
    return best


def keep_below(limit: Any, x: Any, y: Any) -> int:
    count = 0
    for i in range(x.size):
        if x[i] < limit:
            y[count] = x[i]
            count += 1
    return count


def running_sum(x: Any, y: Any) -> None:
    total = 0
    for i in range(x.size):
        total += x[i]
        y[i] = total


def look_up(table: Any, x: Any, y: Any) -> None:
    for i in range(x.size):
        y[i] = table[x[i]]


def histogram(x: Any, counts: Any) -> None:
    for i in range(x.size):
        counts[x[i]] += 1


def matmul(a: Any, b: Any, c: Any) -> None:
    for i in range(len(a)):
        for j in range(len(a)):
            total = numpy.float32(0)
            for k in range(len(a)):
                total += a[i, k] * b[k, j]
            c[i, j] = total


EACH = "for (long i = 0; i < n; i++)"
HALF = numpy.float32(0.5)
KERNELS: list[tuple[Callable[..., Any], dict[str, Any], str]] = [
    (
        saxpy,
        {"a": HALF, "x": floats(), "y": floats()},
        "void f(long n, float a, const float x[n], float y[n])"
        f"{{ {EACH} y[i] = a * x[i] + y[i]; }}",
    ),
    (
        count_above,
        {"limit": HALF, "x": floats()},
        "long f(long n, float limit, const float x[n]) {"
        f"long count = 0; {EACH} count += x[i] > limit; return count; }}",
    ),
    (
        stencil,
        {"x": floats(), "y": floats()},
        "void f(long n, const float x[n], float y[n]) {"
        "for (long i = 0; i < n - 2; i++) y[i] = x[i] + x[i + 1] + x[i + 2]; }",
    ),
    (
        find,
        {"wanted": numpy.int32(-1), "x": integers("int32", 99)},
        "long f(long n, int wanted, const int x[n]) {"
        f"{EACH} if (x[i] == wanted) return i; return -1; }}",
    ),
    (
        argmin,
        {"x": floats()},
        "long f(long n, const float x[n]) { long best = 0; float least = x[0];"
        f"{EACH} if (x[i] < least) best = i, least = x[i]; return best; }}",
    ),
    (
        keep_below,
        {"limit": HALF, "x": floats(), "y": floats()},
        "long f(long n, float limit, const float x[n], float y[n]) {"
        f"long count = 0; {EACH} if (x[i] < limit) y[count++] = x[i]; return count; }}",
    ),
    (
        running_sum,
        {"x": integers("int32", 99), "y": integers("int32", 1)},
        f"void f(long n, const int x[n], int y[n]) {{ int t = 0; {EACH} y[i] = t += x[i]; }}",
    ),
    (
        look_up,
        {
            "table": integers("uint8", 256)[:256],
            "x": integers("uint8", 256),
            "y": integers("uint8", 1),
        },
        "typedef unsigned char u8;"
        "void f(long n, const u8 table[static 256], const u8 x[n], u8 y[n])"
        f"{{ {EACH} y[i] = table[x[i]]; }}",
    ),
    (
        histogram,
        {"x": integers("uint8", 256), "counts": numpy.zeros(256, "int64")},
        "void f(long n, const unsigned char x[n], long counts[256])"
        f"{{ {EACH} counts[x[i]]++; }}",
    ),
    (
        matmul,
        {"a": floats(128, 128), "b": floats(128, 128), "c": floats(128, 128)},
        "void f(long n, const float a[n][n], const float b[n][n], float c[n][n]) {"
        f"{EACH} for (long j = 0; j < n; j++) {{ float total = 0;"
        "for (long k = 0; k < n; k++) total += a[i][k] * b[k][j]; c[i][j] = total; } }",
    ),
]
