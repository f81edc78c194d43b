"""Scalar functions as NumPy's own."""

import gc
import unittest

import lanewise
import numpy


class Ufuncs(unittest.TestCase):
    def test_numpy_broadcasts_and_selects(self) -> None:
        mix = lanewise.ufunc("float mix(float a, float b) { return a - 2 * b; }")
        gc.collect()
        self.assertIsInstance(mix, numpy.ufunc)
        self.assertEqual((mix.__name__, mix.types), ("mix", ["ff->f"]))
        a = numpy.arange(9000, dtype="float32").reshape(3, -1)
        for left, right in (a, a), (a, a[0]), (a.T, a[:, 0]), (a[:, ::-3], numpy.float32(3)):
            numpy.testing.assert_array_equal(mix(left, right), left - 2 * right)
        out = numpy.full_like(a, 7)
        mix(a, a, out=out, where=a % 3 == 0)
        numpy.testing.assert_array_equal(out, numpy.where(a % 3 == 0, -a, 7))
        wanted = a[0, :-1] - 2 * a[0, 1:]
        numpy.testing.assert_array_equal(mix(a[0, :-1], a[0, 1:], out=a[0, 1:]), wanted)

    def test_reductions_keep_their_order(self) -> None:
        less = lanewise.ufunc("long less(long a, long b) { return a - b; }")
        a = numpy.arange(12000).reshape(4, -1) ** 2
        for each in a, a.T, a[:, ::2]:
            for axis in 0, 1:
                for way in "reduce", "accumulate":
                    ours, theirs = (getattr(f, way)(each, axis) for f in (less, numpy.subtract))
                    numpy.testing.assert_array_equal(ours, theirs)
        counts = numpy.zeros(3, "int64")
        less.at(counts, [0, 0, 2], 1)
        self.assertEqual(counts.tolist(), [-2, 0, -1])

    def test_an_identity_allows_several_axes(self) -> None:
        add = lanewise.ufunc("int add(int a, int b) { return a + b; }", identity=0)
        ones = numpy.ones((3, 5), "int32")
        self.assertEqual((add.reduce(ones, None), add.reduce(ones[0, :0])), (15, 0))

    def test_overloads_are_loops(self) -> None:
        source = """namespace { template <class T> T halve(T x) { return x / 2; } }
            double half(double x) { return halve(x); }
            int half(int x) { return halve(x); }
            bool odd(int x) { return x & 1; }"""
        half = lanewise.ufunc(source, "half", language="c++")
        self.assertEqual((half(numpy.int32(3)), half(3.0)), (1, 1.5))
        self.assertIn("vectorized", str(half.__doc__))
        with self.assertRaisesRegex(lanewise.Error, "name one of: half, odd"):
            lanewise.ufunc(source, language="c++")

    def test_other_types(self) -> None:
        scale = lanewise.ufunc("float _Complex f(float _Complex z, _Float16 k) { return z * k; }")
        self.assertEqual(scale(numpy.complex64(1 + 2j), numpy.float16(2)), 2 + 4j)
        with self.assertRaisesRegex(lanewise.Error, "cannot be a ufunc"):
            lanewise.ufunc("int first(const int *p) { return *p; }")
