"""Prints, as a CMake list, the suffix of this interpreter's extensions and their header folders."""

import importlib
import importlib.util
import sys
import sysconfig
from pathlib import Path

folders = [sysconfig.get_path("include")]
if not Path(folders[0], "Python.h").exists():
    sys.exit("there is no Python.h; install python3-dev")
for name in "numpy", "pybind11":
    if importlib.util.find_spec(name):
        folders.append(importlib.import_module(name).get_include())
    elif not Path("/usr/include", name).exists():
        sys.exit(f"there is no {name}; install it with pip, or python3-numpy and pybind11-dev")
print(sysconfig.get_config_var("EXT_SUFFIX"), *folders, sep=";")
