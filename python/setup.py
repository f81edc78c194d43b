"""Has CMake build the library and the extension, and puts them into the package.

The repository's root has links to this file and to pyproject.toml, so that pip can take its URL.
A checkout's own build folder is used again. LANEWISE_BUILD names another.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

HERE = Path(__file__).resolve().parent
BUILD = Path(os.environ.get("LANEWISE_BUILD", HERE.parent / "build")).resolve()


def cmake(*words: object) -> None:
    if not shutil.which("cmake") or subprocess.call(["cmake", *map(str, words)]):
        raise SystemExit("CMake has failed or is missing; see docs/python.md for what it needs")


class BuildWithCMake(build_ext):  # type: ignore[misc]
    def run(self) -> None:
        python = f"-DLANEWISE_PYTHON={sys.executable}"
        build = BUILD
        if (build / "build.ninja").exists():
            cmake(build, python, "--log-level=WARNING")
            try:
                self.collect(build)
            finally:
                cmake(build, "-ULANEWISE_PYTHON", "--log-level=WARNING")
        else:
            build = Path(self.build_temp)
            alone = "-DLANEWISE_PROGRAMS=OFF", "-DLANEWISE_TESTS=OFF"
            cmake("-S", HERE.parent, "-B", build, "--preset", "default", python, *alone)
            self.collect(build)

    def collect(self, build: Path) -> None:
        jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", os.cpu_count())
        cmake("--build", build, "--parallel", jobs, "--target", "lanewise_python")
        with tempfile.TemporaryDirectory() as staging:
            cmake("--install", build, "--component", "wheel", "--prefix", staging, "--strip")
            # A wheel holds no links, so each library has just the name by which it is asked for.
            files = list(Path(staging, "lanewise").iterdir())
            linked = {file.resolve() for file in files if file.is_symlink()}
            for file in files:
                if file.is_symlink() or file.resolve() not in linked:
                    shutil.copy(file, Path(self.build_lib, "lanewise"))


with tempfile.TemporaryDirectory() as scratch:
    setup(
        packages=["lanewise"],
        package_dir={"lanewise": os.path.relpath(HERE / "lanewise")},
        package_data={"lanewise": ["py.typed", "*.pyi"]},
        ext_modules=[Extension("lanewise._native", [])],
        cmdclass={"build_ext": BuildWithCMake},
        options={"build": {"build_base": scratch}},
    )
