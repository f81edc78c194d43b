"""Installs the package with pip, and runs the tests in usage.py against that copy."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from replica import ROOT

# Debian's NumPy and pip serve only Debian's interpreter.
PYTHON = "/usr/bin/python3"

with tempfile.TemporaryDirectory() as folder:
    source = shutil.copytree(ROOT / "python", Path(folder) / "source")
    target = Path(folder) / "site"
    install = ["install", "--quiet", "--no-index", "--no-deps", "--no-build-isolation", "--target"]
    subprocess.run([PYTHON, "-m", "pip", *install, target, source], check=True)
    usage = [PYTHON, "-B", str(Path(__file__).with_name("usage.py"))]
    sys.exit(subprocess.call(usage, env={**os.environ, "PYTHONPATH": str(target)}))
