"""The installed package, as a program uses it."""

import gc
import re
import threading
import unittest
from pathlib import Path
from typing import Any

import lanewise
import numpy

ROOT = Path(__file__).resolve().parents[2]
SAXPY = (ROOT / "examples/saxpy.c").read_text()
FILTER = (ROOT / "examples/filter.c").read_text()


class Usage(unittest.TestCase):
    def test_the_manual(self) -> None:
        names: dict[str, Any] = {}
        for code in re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.S):
            exec(code, names)
        self.assertEqual(names["y"].tolist(), [1, 3, 5, 7])

    def test_arrays_are_written_in_place(self) -> None:
        saxpy = lanewise.compile(SAXPY).saxpy
        whole = numpy.ones((4, 50), "float32")
        x = numpy.arange(100, dtype="float32")
        x.flags.writeable = False
        self.assertIsNone(saxpy(a=2, x=x, y=whole[1:3]))
        saxpy(100, numpy.float32(0.5), x, y=whole[1:3])
        self.assertEqual(whole.ravel().tolist(), [1] * 50 + (2.5 * x + 1).tolist() + [1] * 50)

    def test_threads(self) -> None:
        x = numpy.arange(1 << 20, dtype="float32")
        y = numpy.ones_like(x)
        lanewise.compile(SAXPY, threads=2).saxpy(a=2, x=x, y=y)
        self.assertTrue((y == 2 * x + 1).all())

    def test_results_and_supplied_outputs_outlive_the_module(self) -> None:
        count, kept = lanewise.compile(FILTER).filter(limit=5, x=numpy.array([3, 8, 1], "float32"))
        gc.collect()
        self.assertEqual((count, kept.tolist()), (2, [3, 1, 0]))
        self.assertEqual(lanewise.compile(SAXPY).saxpy(a=1, x=numpy.zeros(0, "float32")).size, 0)

    def test_numbers_and_bytes(self) -> None:
        module = lanewise.compile(
            "unsigned long same(unsigned long self) { return self; }"
            "long report(long a, int n, const unsigned char s[n]) { return a + s[n - 1]; }"
        )
        self.assertEqual(module.same(self=2**64 - 1), 2**64 - 1)
        self.assertEqual(module["report"](a=-(2**63), s=b"ab"), 98 - 2**63)

    def test_bytes_fit_every_char_type(self) -> None:
        for element, last in ("char", -1), ("signed char", -1), ("unsigned char", 255):
            source = f"int f(int n, const {element} s[n]) {{ return 1000 * n + s[n - 1]; }}"
            self.assertEqual(lanewise.compile(source).f(s=b"a\0\xff"), 3000 + last)
        length = "int f(const char *s) { int n = 0; while (s[n]) n++; return n; }"
        self.assertEqual(lanewise.tune(length, "f", {"s": b"abc"}, seconds=0).f(b"banana"), 6)
        for parameter, cause in ("char *s", "read-only"), ("const short *s", "int16"):
            with self.assertRaisesRegex(lanewise.Error, cause):
                lanewise.compile(f"void f({parameter}) {{}}").f(b"ab")

    def test_a_shape_is_checked_and_gives_sizes(self) -> None:
        source = "int f(int n, int m, const int a[n][m]) { return a[n - 1][0]; }"
        f = lanewise.compile(source).f
        a = numpy.arange(12, dtype="int32").reshape(3, 4)
        self.assertEqual((f(a=a), f(4, 3, a.ravel())), (8, 9))
        wrong: dict[str, Any] = {"n": 4, "m": 3, "a": a}
        with self.assertRaisesRegex(lanewise.Error, r"shape \[3, 4\]"):
            f(**wrong)
        with self.assertRaisesRegex(lanewise.Error, r"shape \[3, 4\]"):
            lanewise.tune(source, "f", wrong)
        with self.assertRaisesRegex(lanewise.Error, r"not \[3, 4\]"):
            lanewise.compile(source, const=wrong)

    def test_a_masked_element_is_refused(self) -> None:
        saxpy = lanewise.compile(SAXPY).saxpy
        masked: Any = numpy.ma.array
        x = masked([1, 1000, 2], mask=[0, 1, 0], dtype="float32")
        for arguments in {"x": x}, {"x": x.data, "y": x}, {"x": x.data, "a": x[1]}:
            with self.assertRaisesRegex(lanewise.Error, "is masked"):
                saxpy(**{"a": 1, **arguments})
        self.assertEqual(saxpy(a=2, x=x[2:]).tolist(), [4])
        self.assertEqual(saxpy(a=2, x=masked([3], dtype="float32")).tolist(), [6])

    def test_restrict_arrays_must_be_apart(self) -> None:
        x = numpy.arange(8, dtype="float32")
        with self.assertRaisesRegex(lanewise.Error, "overlap"):
            lanewise.compile(FILTER).filter(limit=5, x=x[:-1], kept=x[1:])

    def test_bad_arguments_name_their_cause(self) -> None:
        saxpy = lanewise.compile(SAXPY).saxpy
        good = numpy.zeros(8, "float32")
        cases: list[tuple[dict[str, Any], str]] = [
            ({"x": numpy.zeros(8)}, "float64"),
            ({"x": good[:3]}, "elements"),
            ({"n": 9}, "needs 9"),
            ({"y": numpy.frombuffer(bytes(32), "float32")}, "read-only"),
            ({"x": ["one"] * 8}, "list"),
            ({"n": 2**64}, "does not fit 'n'"),
            ({"n": 2**128}, "128 bits"),
            ({"a": 1j}, "does not fit 'a'"),
            ({"z": 1}, "no parameter 'z'"),
        ]
        for change, cause in cases:
            arguments: dict[str, Any] = {"a": 1, "x": good, "y": good, **change}
            with self.assertRaisesRegex(lanewise.Error, cause):
                saxpy(**arguments)
        with self.assertRaisesRegex(lanewise.Error, "undeclared") as caught:
            lanewise.compile("int f(void) { return b; }")
        self.assertEqual(caught.exception.code, "compile_error")
        with self.assertRaisesRegex(AttributeError, "use one of: saxpy"):
            lanewise.compile(SAXPY).daxpy

    def test_complex_half_and_wide_numbers(self) -> None:
        module = lanewise.compile(
            """float _Complex turn(int n, float _Complex z, const _Float16 x[n],
                                   double _Complex y[n]) {
                 while (n--) y[n] = z * (float)x[n];
                 return -z;
               }
               __bf16 brain(__bf16 x) { return -x; }
               __int128 wide(__int128 x, __int128 y[1]) { return *y = x - 1; }"""
        )
        result, y = module.turn(z=1 + 2j, x=numpy.array([0.5, 2], "float16"))
        self.assertEqual((result, y.tolist()), (-1 - 2j, [0.5 + 1j, 2 + 4j]))
        self.assertEqual(module.brain(1.5), -1.5)
        result, y = module.wide(-(2**100))
        self.assertEqual((result, y.tolist()), (-(2**100) - 1, [(2**64 - 1, -(2**36) - 1)]))
        self.assertEqual(module.wide(2**64 + 1, y), 2**64)

    def test_records(self) -> None:
        source = """struct p { char tag; double v[2]; };
            void f(int n, const struct p x[n], struct p y[n]) {
              while (n--) y[n] = (struct p){x[n].tag + 1, {x[n].v[1], x[n].v[0]}};
            }"""
        f = lanewise.compile(source).f
        fields: Any = [("tag", "i1"), ("v", "f8", (2,))]
        x = numpy.array([(1, [2, 3])], numpy.dtype(fields, align=True))
        self.assertEqual(x.dtype, f.records["x"])
        y = f(x=x)
        self.assertEqual((y["tag"].tolist(), y["v"].tolist()), ([2], [[3, 2]]))
        self.assertTrue(lanewise.tune(source, "f", {"x": x}, seconds=0).report["tuned"])
        self.assertEqual(f(x=x.astype(fields)).tobytes(), y.tobytes())
        with self.assertRaisesRegex(lanewise.Error, "those fields"):
            f(x=numpy.zeros(1, [("tag", "i1"), ("w", "f8", (2,))]))
        masked: Any = numpy.ma.array
        with self.assertRaisesRegex(lanewise.Error, "1 of the 2 elements"):
            f(x=masked(x.repeat(2), mask=[(0, [0, 0]), (0, [0, 1])]))

    def test_options_imports_and_tuning(self) -> None:
        tenths = numpy.array([0.1, 0.2], "float32")
        first = lanewise.compile(
            "float at(int i, const float t[2]) { return t[i] * N; }",
            const={"t": tenths},
            define={"N": 2},
            read_ahead=False,
        )
        self.assertEqual(first.at(i=1), 2 * tenths[1])
        second = lanewise.compile(
            "float at(int, const float *); float f(void) { return at(0, 0); }", imports=[first]
        )
        self.assertEqual(second.f(), 2 * tenths[0])
        tuned = lanewise.tune(SAXPY, "saxpy", {"a": 2, "x": tenths}, seconds=0.2)
        self.assertTrue(tuned.report["tuned"])

    def test_python_runs_during_a_call(self) -> None:
        wait = lanewise.compile("void wait_for(volatile int f[2]) { f[0] = 1; while (!f[1]) {} }")
        flags = numpy.zeros(2, "int32")
        thread = threading.Thread(target=wait.wait_for, args=[flags])
        thread.start()
        while not flags[0]:
            pass
        flags[1] = 1
        thread.join(60)
        self.assertFalse(thread.is_alive())
