"""Puts the built library into the package. LANEWISE_BUILD names another build folder."""

import os
import shutil
import sysconfig
from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py

BUILD = Path(os.environ.get("LANEWISE_BUILD", Path(__file__).resolve().parents[1] / "build"))


class BuildWithLibrary(build_py):  # type: ignore[misc]
    def run(self) -> None:
        library = BUILD / "liblanewise.so"
        if not library.exists():
            raise SystemExit(f"there is no {library}; run ./dev build first")
        super().run()
        shutil.copy(library, Path(self.build_lib) / "lanewise")


setup(
    cmdclass={"build_py": BuildWithLibrary},
    options={"bdist_wheel": {"plat_name": sysconfig.get_platform()}},
)
