"""Complex, half and wide numbers, and structs, as text and in files that NumPy writes and reads."""

import importlib
import json
import os
import subprocess
import sys
import unittest
from typing import Any

from replica import ENVIRONMENT, PROGRAM, ServerTest, skip

try:
    numpy: Any = importlib.import_module("numpy")
except ImportError:
    # Debian's NumPy serves only Debian's interpreter.
    PYTHON = "/usr/bin/python3"
    if os.path.samefile(PYTHON, sys.executable):
        skip("numpy")
    os.execv(PYTHON, [PYTHON, "-B", *sys.argv])

TYPES = """
struct inner { _Float16 h; float _Complex z; };
struct mixed { char tag[3]; double v[2][2]; struct inner in[2]; struct { _Bool on; }; __int128 w; };
struct __attribute__((packed)) tight { unsigned char k; double größe; };
struct point { short x; float y; };
"""
INNER = [("h", "f2"), ("z", "c8")]
WIDE = [("low", "u8"), ("high", "i8")]
MIXED = [("tag", "S3"), ("v", "f8", (2, 2)), ("in", INNER, (2,)), ("on", "?"), ("w", WIDE)]
ONE = (b"ab", [[1, 2], [3, 4]], [(0.5, 1j), (2, 3 - 4j)], True, (5, -1))
SHOWN = (
    "{tag=[97, 98, 0], v=[[1, 2], [3, 4]], in=[{h=0.5, z=0+1j}, {h=2, z=3-4j}], on=1, "
    "w=-18446744073709551611}"
)


def copying(element: str) -> str:
    return f"""{TYPES} void f(int n, const {element} x[n], {element} y[n]) {{
      for (int i = 0; i < n; i++) y[i] = x[i];
    }}"""


class Elements(ServerTest):
    def setUp(self) -> None:
        self.folder = self.scratch()

    def lanewise(self, source: str, *words: str, status: int = 0) -> str:
        done = subprocess.run(
            [PROGRAM, *words],
            input=source.encode(),
            cwd=self.folder,
            env=ENVIRONMENT,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            timeout=120,
        )
        self.assertEqual(done.returncode, status, done.stdout)
        return done.stdout.decode()

    def copy(self, element: str, x: Any, prefix: str = "", status: int = 0) -> str:
        """Copies a value or an array to y.npy."""
        if not isinstance(x, str):
            with open(self.folder / "x.npy", "wb") as file:
                numpy.lib.format.write_array(file, x)
            x = "@x.npy"
        words = ["run", "-", f"x={prefix}{x}", "--save", "y=y.npy"]
        return self.lanewise(copying(element), *words, status=status).removeprefix("y = ").strip()

    def saved(self) -> Any:
        return numpy.load(self.folder / "y.npy")

    def test_numbers_go_through_numpy_in_any_order(self) -> None:
        numbers = numpy.arange(6).reshape(2, 3) / 3
        for element, dtype, x in [
            ("_Float16", "f2", numbers),
            ("float _Complex", "c8", numbers - 2j),
            ("double _Complex", "c16", numbers * (1 + 1j)),
        ]:
            self.copy(element, numpy.asfortranarray(x.astype(">" + dtype)))
            numpy.testing.assert_array_equal(self.saved(), x.astype(dtype).ravel(), strict=True)

    def test_the_forms_of_what_numpy_lacks(self) -> None:
        self.assertEqual(self.copy("__bf16", numpy.array([0x3FC0], "u2").view("V2")), "[1.5]")
        self.assertEqual(self.saved().view("u2").tolist(), [0x3FC0])
        self.assertEqual(self.copy("__bf16", numpy.array([0.1], "f4"), "bfloat16:"), "[0.1]")
        self.assertEqual(self.copy("__int128", numpy.array([(1, 1)], WIDE)), f"[{2**64 + 1}]")
        self.copy("__int128", numpy.array([-2]), "int128:")
        self.assertEqual(self.saved().tolist(), [(2**64 - 2, -1)])

    def test_structs_are_matched_by_their_fields(self) -> None:
        x = numpy.array([ONE], MIXED)
        backwards = numpy.zeros(1, numpy.dtype(MIXED[::-1], align=True).newbyteorder(">"))
        for name in x.dtype.names:
            backwards[name] = x[name]
        for each in x, backwards, f"[{SHOWN}]":
            self.assertEqual(self.copy("struct mixed", each), f"[{SHOWN}]")
        y = self.saved()
        self.assertEqual([y.dtype.fields[name][1] for name in y.dtype.names], [0, 8, 40, 64, 80])
        self.assertEqual((y.itemsize, y["in"]["z"].tolist()), (96, [[1j, 3 - 4j]]))
        self.assertEqual(self.copy("struct mixed", y), f"[{SHOWN}]")
        for dtype in "u1,f8", [("k", "u1"), (("Size", "größe"), ">f8")]:
            shown = self.copy("struct tight", numpy.array([(1, 2.5)], dtype))
            self.assertEqual(shown, "[{k=1, größe=2.5}]")
        self.assertEqual(self.saved().dtype, numpy.dtype([("k", "u1"), ("größe", "f8")]))

    def test_files_that_do_not_fit(self) -> None:
        deep: Any = "i2"
        for _ in range(9):
            deep = [("x", deep)]
        cases: list[tuple[Any, str]] = [
            ([("x", "i2")], "has no field 'y', only x"),
            ([("x", "i2"), ("y", "f4"), ("z", "f4")], "'z', which struct point lacks"),
            ([("x", "i2"), ("y", "f4", (2,))], "'y' has the shape [2]"),
            ([("x", "i2"), ("y", "f8")], "float64 in the field 'y'"),
            ([("x", "i2"), ("y", "U3")], "'<U3' in the field 'y'"),
            ("f4", "holds float32, not struct point"),
            (deep, "8 levels"),
            (",".join(["u1"] * 257), "256 fields"),
        ]
        for dtype, cause in cases:
            self.assertIn(cause, self.copy("struct point", numpy.zeros(1, dtype), status=1))
        self.assertFalse((self.folder / "y.npy").exists())
        wider = numpy.array([(1, 2), (70000, 3)], [("x", "i8"), ("y", "f8")])
        self.assertEqual(self.copy("struct point", wider[:1], "record:"), "[{x=1, y=2}]")
        self.assertIn("1's field 'x' is 70000", self.copy("struct point", wider, "record:", 1))
        self.assertIn("1j, which does not", self.copy("float", numpy.array([1j]), "float32:", 1))

    def test_text(self) -> None:
        for x in "[{1,2}]", "{ .y = 2, .x = 1, }", "[{x=1, 2},]":
            self.assertEqual(self.copy("struct point", x), "[{x=1, y=2}]")
        named = SHOWN.replace("[97, 98, 0]", '"=}"')
        self.assertIn("tag=[61, 125, 0]", self.copy("struct mixed", named))
        self.assertIn("has 4 bytes", self.copy("struct mixed", '{"abcd"}', status=1))
        for x, cause in [
            ("[{1}]", "lacks the field 'y'"),
            ("[{1,2,3}]", "too many fields"),
            ("[{1,x=2}]", "repeats the field 'x'"),
            ("[{z=1}]", "unknown field 'z'"),
            ("[1,2]", "is not a struct"),
            ("[{1e5,2}]", "1e5 at .x does not fit int16"),
            ("[" + "{" * 100000 + "]", "is not a struct"),
        ]:
            self.assertIn(cause, self.copy("struct point", x, status=1))

    def test_text_files(self) -> None:
        numpy.savetxt(self.folder / "z.txt", numpy.array([1 - 2j, 0.5j]))
        self.assertEqual(self.copy("double _Complex", "@z.txt"), "[1-2j, 0+0.5j]")
        (self.folder / "p.txt").write_text("1 2.5\n3 4\n")
        self.assertEqual(self.copy("struct point", "@p.txt"), "[{x=1, y=2.5}, {x=3, y=4}]")
        self.assertIn("may be real and imaginary", self.copy("float _Complex", "@p.txt", status=1))
        self.assertIn("on line 1", self.copy("struct point", "@z.txt", status=1))

    def test_generators(self) -> None:
        self.assertEqual(self.copy("float _Complex", "range(2)"), "[0+0j, 1+0j]")
        self.assertEqual(self.copy("struct point", "range(2)"), "[{x=0, y=0}, {x=1, y=1}]")
        self.copy("struct mixed", "rand(300,-3,3)")
        y = self.saved()
        self.assertEqual((set(y["tag"].flat), set(y["on"])), (set(range(-3, 4)), {False, True}))
        self.assertEqual(numpy.ptp(y["in"]["z"].imag).round(), 6)
        self.copy("__int128", "rand(300,-1e30,1e30)")
        drawn = [(high << 64) + low for low, high in self.saved().tolist()]
        self.assertTrue(-1e30 <= min(drawn) < -9e29 and 9e29 < max(drawn) <= 1e30)

    def test_checks_timings_and_the_cache(self) -> None:
        source = f"""{TYPES} float _Complex f(int n, __int128 k, _Float16 a, double _Complex b,
                                              const struct inner x[n], struct point y[n]) {{
          float _Complex sum = b;
          for (int i = 0; i < n; i++) sum += x[i].z * (float)x[i].h, y[i] = (struct point){{k, a}};
          return sum;
        }}"""
        values = ["-", "k=3", "a=0.5", "b=1j", "x=rand(1003,-1,1)"]
        for flags in ["--fp=strict"], ["--fp=relaxed", "--tune=0.1"]:
            self.assertIn("agrees", self.lanewise(source, "check", *values, *flags))
        for flags in ["--cache=off"], ["--remote", self.start().url]:
            self.assertIn("times as fast", self.lanewise(source, "bench", *values, *flags))
        run = ["run", *values, "--json", "--cache=disk", f"--cache-folder={self.folder}/cache"]
        first, second = (json.loads(self.lanewise(source, *run)) for _ in range(2))
        self.assertTrue(second["timings"]["cached"])
        self.assertEqual(second["result"], first["result"])
        self.assertEqual(second["outputs"]["y"], [{"x": 3, "y": 0.5}] * 1003)

    def test_the_repl(self) -> None:
        numpy.save(self.folder / "p.npy", numpy.array([(2.0, 1)], [("y", "f8"), ("x", "i8")]))
        script = """struct point { short x; float y; };
float _Complex f(float _Complex a, struct point p[1]) { return a * (p->y += p->x); }
a = 1+2i
p = [{1, y=2}]
b = f(a, p)
f(b, p)
q = @p.npy
f(2j, q)
f(1, {3, 4})
:check f(a, p)
struct point { short x, z; float y; };
f(a, p)
p"""
        lines = self.lanewise(script, "repl", status=1).splitlines()
        for line in [
            "b = 3+6j  (complex64)",
            "result = 12+24j  (complex64)",
            "q = [{x=1, y=3}]  (1 of struct point)",
            "result = 7+0j  (complex64)",
            "p       identical: 1 value",
        ]:
            self.assertIn(line, lines)
        self.assertIn("has no field 'z'", lines[-3])
        self.assertEqual(lines[-1], "p = [{x=1, y=4}]  (1 of struct point)")


if __name__ == "__main__":
    unittest.main()
