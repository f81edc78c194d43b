"""FetchContent, from a Git repository that holds the files of this working tree."""

import os
import shutil
import sys
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from consumers import PackageTest
from replica import BUILD, ROOT


class Subproject(PackageTest):
    def test_fetch_content(self) -> None:
        origin = self.scratch()
        for name in "cmake", "jit", "runtime", "support", "vectorize":
            shutil.copytree(ROOT / name, origin / name)
        shutil.copy(ROOT / "CMakeLists.txt", origin)
        git = ["git", "-C", str(origin), "-c", "user.name=test", "-c", "user.email=test@localhost"]
        for words in "init --initial-branch main", "add .", "commit --message Lanewise":
            self.output(*git, *words.split())
        build = self.check_consumer(f"-DLANEWISE_URL={origin.as_uri()}")

        # With no build type, this library has the assertions of LLVM's headers. Every kernel runs
        # through it.
        library = build / "_deps/lanewise-build"
        program = BUILD / "tests/differential/lanewise_differential"
        self.assertIn(str(library), self.output("ldd", program, LD_LIBRARY_PATH=str(library)))
        folders = [*ROOT.glob("bench/kernels/*/"), *ROOT.glob("tests/kernels/*/")]
        self.assertGreater(len(folders), 50)

        def run(folder: Path) -> str:
            return self.output(program, folder, "samples=1", LD_LIBRARY_PATH=str(library))

        with ThreadPoolExecutor(os.cpu_count()) as pool:
            list(pool.map(run, filter(Path.is_dir, folders)))


if __name__ == "__main__":
    if not os.environ.get("LANEWISE_NO_SKIP"):
        print("Skipped, because it builds the library again; LANEWISE_NO_SKIP=1 runs it.")
        sys.exit(77)
    unittest.main()
