"""Kernels among other things: host code, other processes, help and notebooks."""

import ctypes
import multiprocessing
import pickle
import pydoc
import subprocess
import tempfile
import unittest
from pathlib import Path

import lanewise
import numpy

ROOT = Path(__file__).resolve().parents[2]
SAXPY = ROOT / "examples/saxpy.c"


class Hosts(unittest.TestCase):
    def test_symbols(self) -> None:
        table = numpy.array([5, 6], "int32")
        triple = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_int)(lambda a: 3 * a)
        source = "extern int table[]; int triple(int); int f(int i) { return triple(table[i]); }"
        f = lanewise.compile(source, symbols={"table": table, "triple": triple}).f
        del triple
        table[1] = 7
        self.assertEqual(f(1), 21)
        with self.assertRaisesRegex(lanewise.Error, "triple"):
            lanewise.compile(source).f(1)
        with self.assertRaisesRegex(TypeError, "symbols"):
            pickle.dumps(f)

    def test_libraries(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            build = "clang-22", "-shared", "-xc", "-", "-o", f"{folder}/libseven.so"
            subprocess.run(build, input=b"int seven(void) { return 7; }", check=True)
            source = "int seven(void); int f(int a) { return a * seven(); }"
            module = lanewise.compile(source, library="seven", library_folder=folder)
            self.assertEqual(module.f(2), 14)

    def test_a_sandbox_turns_a_crash_into_an_error(self) -> None:
        source = """int f(int a, int n, int y[n]) {
            for (volatile int share = 700 / a; share == -700;) {}
            return y[n - 1] += a;
        }"""
        f = lanewise.compile(source, sandbox=lanewise.Sandbox(run_timeout=2)).f
        y = numpy.ones(4, "int32")
        for a, code in (0, "kernel_crashed"), (-1, "timeout"):
            with self.assertRaises(lanewise.Error) as caught:
                f(a, y)
            self.assertEqual(caught.exception.code, code)
        self.assertEqual((f(2, y[::2]), y.tolist()), (3, [1, 1, 3, 1]))
        self.assertEqual(pickle.loads(pickle.dumps(f))(a=5, n=2)[1].tolist(), [0, 5])

    def test_cpp(self) -> None:
        source = """#include <numeric>
            #include <span>
            #include <stdexcept>
            int total(std::span<const int> x) {
              if (x.empty()) throw std::domain_error("nothing to add");
              return std::accumulate(x.begin(), x.end(), 0);
            }"""
        for sandbox in False, True:
            total = lanewise.compile(source, language="c++", sandbox=sandbox).total
            for _ in range(2):
                self.assertEqual(total(numpy.arange(5, dtype="int32")), 10)
                with self.assertRaisesRegex(lanewise.Error, "nothing to add"):
                    total(numpy.arange(0, dtype="int32"))

    def test_pickles_keep_options_and_imports(self) -> None:
        first = lanewise.compile("int g(int a, int k) { return a * k + N; }", define={"N": 1})
        source = "int g(int, int); int f(int a, int k) { return g(a, k); }"
        module = lanewise.compile(source, imports=[first], const={"k": 3})
        self.assertEqual(pickle.loads(pickle.dumps(module)).f(a=2), 7)
        for method in "fork", "spawn":
            with multiprocessing.get_context(method).Pool(1) as pool:
                self.assertEqual(pool.map(module.f, [1, 2]), [4, 7])
                with self.assertRaisesRegex(lanewise.Error, "does not fit"):
                    pool.apply(module.f, [2**40])

    def test_help_and_notebooks_show_the_verdicts(self) -> None:
        module = lanewise.compile(SAXPY, source_name="<b>.c")
        things: list[lanewise.Module | lanewise.Kernel] = [module, module.saxpy]
        for thing in things:
            for text in pydoc.render_doc(thing), thing._repr_html_():
                self.assertIn("void saxpy(", text)
                self.assertIn("vectorized", text)
            self.assertNotIn("<b>.c", thing._repr_html_())

    def test_tiers(self) -> None:
        module = lanewise.compile(SAXPY, effort="tiered")
        address = module.saxpy.address
        self.assertEqual(module.saxpy(a=2, x=[1, 2]).tolist(), [2, 4])
        module.wait()
        self.assertEqual(module.saxpy(a=2, x=[1, 2]).tolist(), [2, 4])
        self.assertEqual(module.saxpy.address, address)
        self.assertTrue(module.report["loops"][0]["vectorized"])
