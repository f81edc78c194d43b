"""Integers of a width that no lane has. LLVM's passes make them from C, and IR may have any."""

import itertools
import subprocess
import tempfile
import unittest
from pathlib import Path

from replica import BUILD

# Each body makes %next and %out, of type T, from %carried and from the elements %a and %b.
BODIES = {
    "counter": "%next = add T %carried, -1\n%out = xor T %next, %a",
    "count": "%c = icmp ult T %a, %b\n%t = zext i1 %c to T\n%next = add T %carried, %t\n"
    "%out = xor T %next, %b",
    "scan": "%next = add T %carried, %a\n%out = xor T %next, %b",
    "scan_of_maxima": "%next = call T @llvm.smax.T(T %carried, T %a)\n%out = xor T %carried, %b",
    "scan_with_restarts": "%c = icmp ult T %a, %b\n%t = add T %carried, %a\n"
    "%next = select i1 %c, T %b, T %t\n%out = xor T %next, %b",
    "affine_scan": "%t = mul T %carried, 3\n%next = add T %t, %a\n%out = xor T %next, %b",
    "polynomial": "%t = mul T %carried, 3\n%next = add T %t, %a\n%out = xor T %a, %b",
    "sum": "%next = add T %carried, %a\n%out = mul T %a, %b",
    "dot_product": "%t = mul T %a, %b\n%next = add T %carried, %t\n%out = sub T %a, %b",
    "saturating_sum": "%next = call T @llvm.uadd.sat.T(T %carried, T %a)\n%out = sub T %a, %b",
    "minimum": "%next = call T @llvm.umin.T(T %carried, T %a)\n%out = ashr T %a, 1",
    "last_value": "%c = icmp slt T %a, %b\n%next = select i1 %c, T %a, T %carried\n"
    "%out = lshr T %a, 1",
    "fill": "%c = icmp slt T %a, %b\n%next = select i1 %c, T %a, T %carried\n"
    "%out = xor T %next, %b",
    "delay": "%next = xor T %a, %b\n%out = sub T %carried, %a",
    "division": "%t = or T %b, 1\n%out = udiv T %a, %t\n%next = xor T %carried, %out",
    "fixed_division": "%out = srem T %a, 3\n%next = xor T %carried, %out",
}

LOOP = """
define internal T @spread(i64 %value) {
  %wide = sext i64 %value to i256
  %narrow = trunc i256 %wide to T
  ret T %narrow
}

define internal i64 @fold(T %value) {
  %wide = zext T %value to i256
  %shifted = lshr i256 %wide, 64
  %low = trunc i256 %wide to i64
  %high = trunc i256 %shifted to i64
  %both = add i64 %low, %high
  ret i64 %both
}

define i64 @NAME(i64 %n, ptr noalias %x, ptr noalias %y) {
entry:
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%j, %loop]
  %carried = phi T [2, %entry], [%next, %loop]
  %from = getelementptr i64, ptr %x, i64 %i
  %to = getelementptr i64, ptr %y, i64 %i
  %x.i = load i64, ptr %from
  %y.i = load i64, ptr %to
  %a = call T @spread(i64 %x.i)
  %b = call T @spread(i64 %y.i)
  BODY
  %stored = call i64 @fold(T %out)
  store i64 %stored, ptr %to
  %j = add nuw i64 %i, 1
  %more = icmp ult i64 %j, %n
  br i1 %more, label %loop, label %exit
exit:
  %result = call i64 @fold(T %next)
  ret i64 %result
}
"""

WIDTHS = 3, 12, 24, 40, 65, 128
PLANS = [
    "--width=64 --tail=masked --interleave=1",
    "--width=8 --tail=scalar --cpu=x86-64-v2",
    "--width=4 --tail=masked --interleave=2",
]
VALUES = ["n=333", *(f"{name}=rand(333,-9e15,9e15)" for name in "xy")]


class OddWidths(unittest.TestCase):
    def test_loops_agree_with_scalar_code(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder) / "loop.ll"
            for bits, (name, body), plan in itertools.product(WIDTHS, BODIES.items(), PLANS):
                text = LOOP.replace("BODY", body).replace("T", f"i{bits}")
                file.write_text(text.replace("NAME", name))
                options = ["--cache=off", *plan.split()]
                with self.subTest(bits=bits, loop=name, options=options):
                    command = [f"{BUILD}/lanewise", "check", str(file), *VALUES, *options]
                    result = subprocess.run(command, capture_output=True, text=True)
                    self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
                    self.assertIn("1 of 1 loop vectorized", result.stdout)


if __name__ == "__main__":
    unittest.main()
