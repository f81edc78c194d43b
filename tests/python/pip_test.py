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
    """Each is in the wheel or on every manylinux system, and is sought nowhere else."""
    binaries = [file for file in package.glob("*.*") if ".so" in file.name]
    binaries += package.glob("lanewise-*")
    assert len(binaries) >= 4, binaries
    for file in binaries:
        dynamic = subprocess.check_output(["llvm-readelf-22", "-d", file], text=True)
        for library in re.findall(r"Shared library: \[(.*)\]", dynamic):
            is_found = (package / library).exists() and "$ORIGIN" in dynamic
            assert is_found or MANYLINUX.match(library), f"{file.name} needs {library}"
        assert str(ROOT) not in dynamic.partition("Dynamic section")[2], dynamic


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
