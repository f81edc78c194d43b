"""Runs `./dev cliffs` on a few kernels. Nothing here depends on their times."""

import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = os.environ.get("LANEWISE_BUILD", ROOT / "build")

# Scalar code and Lanewise's code lie at different addresses, so their results differ.
UNSTEADY = """// args: n=1
long unsteady(int n) { return (long)unsteady + n; }
"""


class CommandTest(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def cliffs(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        command = [sys.executable, "-B", "-m", "cliffs", f"--build={BUILD}", "--reduce=0",
                   f"--out={self.folder}/out", f"--cache={self.folder}/cache", *arguments]
        return subprocess.run(command, cwd=ROOT / "bench", capture_output=True, text=True)

    def test_generated_kernels_are_right_and_their_peers_are_kept(self) -> None:
        libraries = []
        for _ in range(2):
            run = self.cliffs("--count=12")
            self.assertEqual(run.returncode, 0, run.stdout + run.stderr)
            self.assertIn("12 of 12 are right", run.stdout)
            libraries.append(set(self.folder.glob("cache/*.so")))
        self.assertEqual(len(list(self.folder.glob("out/*.c"))), 12)
        self.assertTrue(libraries[0])
        self.assertEqual(libraries[0], libraries[1])

    def test_a_wrong_result_fails_the_run(self) -> None:
        (self.folder / "unsteady.c").write_text(UNSTEADY)
        run = self.cliffs(str(self.folder / "unsteady.c"), "plain/saxpy.c")
        self.assertEqual(run.returncode, 1, run.stdout + run.stderr)
        self.assertIn("unsteady.c: wrong: the result is", run.stdout)
        self.assertIn("1 of 2 are right", run.stdout)


if __name__ == "__main__":
    unittest.main()
