"""With -flto the linker generates the code, and has not loaded the plugin."""

import subprocess
import tempfile
import unittest
from pathlib import Path

from replica import BUILD, ROOT

MAIN = """#include <stdio.h>
void masked_halves(const int *, const int *, const char *, int *);
int main(int count, char **words) {
  int a[16], b[16], out[16];
  for (int i = 0; i < 16; i++) a[i] = i, b[i] = 100;
  masked_halves(a, b, (char[16]){count}, out);
  for (int i = 0; i < 16; i++) printf("%d ", out[i]);
}"""


class LinkTime(unittest.TestCase):
    def test_a_workaround_outlasts_the_linkers_passes(self) -> None:
        clang = ["clang-22", "-O3", "-march=x86-64-v3", "-fno-slp-vectorize"]
        kernel = ROOT / "tests/kernels/traps/masked_halves.c"
        wanted = [100 + i if i in (1, 6, 7) else -1 for i in range(16)]
        for mode in "-flto", "-flto=thin":
            with self.subTest(mode), tempfile.TemporaryDirectory() as folder:
                Path(folder, "main.c").write_text(MAIN)
                subprocess.run([*clang, mode, f"-fpass-plugin={BUILD}/LanewisePlugin.so", "-c",
                                str(kernel), "main.c"], cwd=folder, check=True)
                subprocess.run([*clang, mode, "-fuse-ld=lld", "masked_halves.o", "main.o"],
                               cwd=folder, check=True)
                printed = subprocess.check_output([f"{folder}/a.out"])
                self.assertEqual([int(word) for word in printed.split()], wanted)


if __name__ == "__main__":
    unittest.main()
