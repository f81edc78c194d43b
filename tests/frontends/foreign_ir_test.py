"""IR from rustc and from Clang 14, optimized or not, vectorizes and keeps its results."""

import json
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

from replica import BUILD, ROOT

KERNELS = ROOT / "bench/kernels"
LOOPS = ROOT / "tests/frontends/loops.rs"
CPU = "--cpu=znver4"

RUST_CALLS = {
    "saxpy_checked": "n=301 a=2 x=float32:rand(310) nx=310 y=float32:rand(301) ny=301",
    "saxpy_zipped": "n=301 a=2 x=float32:rand(301) y=float32:rand(301)",
    "sum": "n=301 x=int32:rand(301)",
    "position": "n=301 x=int32:range(301) wanted=250",
    "keep_above": "n=301 x=int32:rand(301) limit=50 out=int32:zeros(200) room=200",
    "look_up": "n=301 index=int32:rand(301) table=float32:rand(100) entries=100"
    " out=float32:zeros(301)",
    "running_sum": "n=301 x=int32:rand(301) out=int32:zeros(301) room=301",
    "stencil": "n=301 x=float32:rand(303) nx=303 y=float32:zeros(301)",
    "argmin": "n=301 x=int32:rand(301)",
    "reverse": "n=301 x=int16:rand(301) y=int16:zeros(301)",
    "to_grey": "n=301 rgb=int8:rand(903) grey=int8:zeros(301)",
    "quantize": "n=301 x=float32:rand(301,-1,2) y=int8:zeros(301)",
    "matvec": "n=70 m=9 a=float32:rand(630) x=float32:rand(9) y=float32:zeros(70)",
    "inclusive": "n=300 y=int32:zeros(301)",
}


def lanewise(*words: str | Path) -> subprocess.CompletedProcess[str]:
    command = [BUILD / "lanewise", *words, "--cache=off"]
    return subprocess.run(command, capture_output=True, text=True)


class ForeignIr(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.ir = Path(folder.name) / "loops.ll"

    def output(self, *words: str | Path) -> str:
        result = lanewise(*words)
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        return result.stdout

    def rustc(self, level: int) -> None:
        flags = (
            f"--edition 2021 --crate-type lib --emit llvm-ir -C opt-level={level} "
            "-C debug-assertions=off -C no-vectorize-loops -C no-vectorize-slp"
        )
        subprocess.run(["rustc", *flags.split(), LOOPS, "-o", self.ir], check=True)

    def test_rust_loops_vectorize_and_agree_with_scalar_code(self) -> None:
        for level in 0, 3:
            self.rustc(level)
            code = self.output("compile", self.ir, "--emit=ir", "--disable=slp", CPU)
            bodies = dict(re.findall(r"^define [^@]*@(\w+)\((.*?)^}", code, re.M | re.S))
            for name, values in RUST_CALLS.items():
                with self.subTest(level=level, kernel=name):
                    # Its table may overlap its output, so no load can pass a store.
                    self.assertEqual(bool(re.search(r"<\d\d x ", bodies[name])), name != "look_up")
                    self.output("check", self.ir, name, *values.split())

    def test_a_failed_rust_check_is_a_crash(self) -> None:
        self.rustc(3)
        values = RUST_CALLS["saxpy_checked"].replace("nx=310", "nx=300")
        result = lanewise("run", self.ir, "saxpy_checked", *values.split())
        self.assertEqual(result.returncode, 1)
        self.assertIn("trap", result.stderr)

    def is_vectorized(self, file: Path) -> bool:
        loops = json.loads(self.output("explain", "--json", file, CPU))["loops"]
        return any(loop["vectorized"] for loop in loops)

    def test_clang_14_vectorizes_like_c(self) -> None:
        folders = "plain search scan pack bytes nest reorder".split()
        files = [file for folder in folders for file in (KERNELS / folder).glob("*.c")]
        vectorized = list(filter(self.is_vectorized, files))
        self.assertGreater(len(vectorized), 40)
        for flags in "-O0", "-O2 -fno-vectorize -fno-slp-vectorize -fno-unroll-loops":
            for file in vectorized:
                with self.subTest(flags=flags, kernel=file.name):
                    command = f"clang-14 -S -emit-llvm -fno-math-errno {flags}".split()
                    subprocess.run([*command, file, "-o", self.ir], check=True)
                    self.assertTrue(self.is_vectorized(self.ir))


if __name__ == "__main__":
    unittest.main()
