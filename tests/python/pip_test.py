"""Builds a wheel with pip, installs it, and runs the tests of this folder against that copy."""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from replica import ROOT

# Debian's NumPy and pip serve only Debian's interpreter.
PYTHON = "/usr/bin/python3"
MANYLINUX = re.compile(r"(ld-linux.*|lib(c|m|mvec|dl|rt|pthread|z|gcc_s|stdc\+\+))\.so")


def pip(*words: object) -> None:
    offline = "--quiet", "--no-index", "--no-deps", "--no-build-isolation"
    subprocess.run([PYTHON, "-m", "pip", *map(str, words), *offline], check=True)


def check_libraries(package: Path) -> None:
    """The loader takes each from the wheel, unless every manylinux system has it."""
    binaries = [*package.glob("_*.so"), *package.glob("*lanewise*"), package / "libomp.so.5"]
    assert len(binaries) >= 5, binaries
    for file in binaries:
        loaded = re.findall(r"(\S+) => (\S+)", subprocess.check_output(["ldd", file], text=True))
        assert loaded, file
        for library, place in loaded:
            assert Path(place).parent == package or MANYLINUX.match(library), f"{file}: {place}"


with tempfile.TemporaryDirectory() as folder:
    pip("wheel", "--wheel-dir", folder, ROOT / "python")
    pip("install", "--target", Path(folder, "site"), *Path(folder).glob("*.whl"))
    if "LD_PRELOAD" not in os.environ:  # A sanitizer has libraries of its own.
        check_libraries(Path(folder, "site/lanewise"))
    assert Path(folder, "site/lanewise/_native.pyi").exists()
    modules = "usage", "arrays", "ufuncs", "hosts"
    path = f"{folder}/site:{Path(__file__).parent}"
    tests = [PYTHON, "-B", "-m", "unittest", *modules]
    sys.exit(subprocess.call(tests, cwd=folder, env={**os.environ, "PYTHONPATH": path}))
