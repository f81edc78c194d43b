"""Arrays in the forms in which people hold them."""

import array
import ctypes
import unittest
from typing import Any

import lanewise
import numpy
import pandas

MODULE = lanewise.compile(
    """void add(long n, const float x[n], float y[n]) { for (long i = 0; i < n; i++) y[i] += x[i]; }
    void turn(int h, int w, const short image[h][w], short turned[w][h]) {
      for (int i = 0; i < h; i++) for (int j = 0; j < w; j++) turned[j][i] = image[i][j];
    }
    long sum(long n, const long x[n], const _Bool *valid) {
      long total = 0;
      for (long i = 0; i < n; i++) total += !valid || valid[i] ? x[i] : 0;
      return total;
    }
    struct point { float x, y; };
    float area(int n, const struct point p[n]) { return p[n - 1].x * p[n - 1].y; }"""
)


class Tensor:
    """It has nothing but DLPack."""

    def __init__(self, held: Any) -> None:
        self.held = held

    def __dlpack__(self, **options: object) -> Any:
        return self.held.__dlpack__(**options)


class Column:
    """What the package uses of an Arrow array."""

    def __init__(self, *items: int | None) -> None:
        self.items, self.null_count = items, items.count(None)

    def __len__(self) -> int:
        return len(self.items)

    def __array__(self, *_: object) -> Any:
        return numpy.array(self.items)


class Arrays(unittest.TestCase):
    def test_any_layout_is_read(self) -> None:
        whole = numpy.arange(60, dtype="int16").reshape(6, 10)
        odd = numpy.frombuffer(b"x" + whole.tobytes(), "int16", offset=1).reshape(6, 10)
        same = numpy.broadcast_to(whole[0], (3, 10))
        for image in whole[::2, 1:-1], whole.T, whole[::-1], whole.astype(">i2"), odd, same:
            numpy.testing.assert_array_equal(MODULE.turn(image=image), image.T)
            numpy.testing.assert_array_equal(MODULE.turn(image), image.T)

    def test_outputs_are_copied_back(self) -> None:
        image = numpy.arange(6, dtype="int16").reshape(2, 3)
        whole = numpy.full((6, 4), -1, "int16")
        for turned in whole[::2, 1:3], numpy.zeros((3, 2), ">i2", order="F"):
            MODULE.turn(image, turned)
            numpy.testing.assert_array_equal(turned, image.T)
        self.assertEqual((whole == -1).sum(), 18)

    def test_copies_that_would_hide_an_overlap_are_refused(self) -> None:
        x = numpy.arange(12, dtype="float32")
        MODULE.add(x[::2], x[::2])
        MODULE.add(x[::4], x[1::4])
        self.assertEqual(x[:6].tolist(), [0, 1, 4, 3, 8, 13])
        with self.assertRaisesRegex(lanewise.Error, "overlap"):
            MODULE.add(x[:-2:2], x[2::2])
        with self.assertRaisesRegex(lanewise.Error, "read-only"):
            MODULE.add(x, numpy.broadcast_to(x[0], 12))

    def test_lists(self) -> None:
        y = [1, 2]
        MODULE.add((0.5, 2), y)
        self.assertEqual(y, [1.5, 4])
        self.assertEqual(MODULE.turn([[1, 2, 3], [4, 5, 6]]).tolist(), [[1, 4], [2, 5], [3, 6]])
        self.assertEqual(MODULE.sum(x=range(5), valid=None), 10)
        self.assertEqual(MODULE.sum([2**62, 1, 4], [True, True, False]), 2**62 + 1)
        self.assertEqual(MODULE.area([(1, 2), (3, 4)]), 12)
        for image in [[40000]], [[1.5]], [[1, 2], [3]], [[None]]:
            with self.assertRaisesRegex(lanewise.Error, "fit int16"):
                MODULE.turn(image)

    def test_none_is_a_null_pointer(self) -> None:
        source = "int f(int n, const int x[{}n]) {{ return x ? x[0] : -n; }}"
        self.assertEqual(lanewise.compile(source.format("")).f(n=3, x=None), -3)
        with self.assertRaisesRegex(lanewise.Error, "'x' must not be null"):
            lanewise.compile(source.replace("n]", "3]").format("static ")).f(n=3, x=None)

    def test_buffers_and_tensors(self) -> None:
        held: Any = numpy.ones(2, "float32")
        buffers: list[Any] = [array.array("f", [1, 1]), (ctypes.c_float * 2)(1, 1)]
        for y in buffers:
            MODULE.add(Tensor(held), y)
            self.assertEqual(list(y), [2, 2])
        MODULE.add(memoryview(array.array("f", [1, 2, 3]))[::2], memoryview(held))
        self.assertEqual(held.tolist(), [2, 4])

    def test_columns(self) -> None:
        table = pandas.DataFrame({"x": [1, 2, 3], "y": [4, 5, 6]})
        self.assertEqual(MODULE.sum(table.x, table.y > 4), 5)
        self.assertEqual(MODULE.sum(table.x.astype("Int64"), None), 6)
        y = table.y.astype("float32")
        MODULE.add(table.x.astype("float32"), y)
        self.assertEqual(y.tolist(), [5, 7, 9])
        self.assertEqual(MODULE.area(table.astype("float32").to_records(index=False)), 18)
        self.assertEqual(MODULE.sum(Column(1, 2), None), 3)
        for gaps in pandas.Series([1, None], dtype="Int64"), Column(1, None):
            with self.assertRaisesRegex(lanewise.Error, "1 of the 2 elements of 'x' is null"):
                MODULE.sum(gaps, None)

    def test_a_call_like_the_last_is_still_checked(self) -> None:
        x, y = numpy.ones((2, 8), "float32")
        frozen = y.copy()
        frozen.flags.writeable = False
        for wrong, cause in (y[:4], "elements"), (y.view("int32"), "int32"), (frozen, "read-only"):
            MODULE.add(x, y)
            with self.assertRaisesRegex(lanewise.Error, cause):
                MODULE.add(x, wrong)
        self.assertEqual(y.tolist(), [4] * 8)
