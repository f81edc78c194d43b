"""Builds the example hosts as a user's project would, with the system's default compilers."""

import os
import subprocess
from pathlib import Path

from replica import ENVIRONMENT, ROOT, ServerTest


class PackageTest(ServerTest):
    def output(self, *words: str | Path, stdin: str = "", **environment: str) -> str:
        done = subprocess.run(
            words,
            input=stdin,
            env={**ENVIRONMENT, **environment},
            text=True,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        self.assertEqual(done.returncode, 0, done.stdout[-8000:])
        return done.stdout

    def check_consumer(self, setting: str) -> Path:
        """Returns the build folder."""
        build = self.scratch()
        self.output(
            "cmake",
            "-G",
            "Ninja",
            "-S",
            Path(__file__).with_name("consumer"),
            "-B",
            build,
            f"-DHOSTS={ROOT}/examples/hosts",
            setting,
            CCACHE_DISABLE="1",
        )
        self.output(
            "cmake", "--build", build, "--parallel", str(os.cpu_count()), CCACHE_DISABLE="1"
        )
        self.assertIn("native: 10\n", self.output(build / "c_host"))
        self.assertIn("typed: 6 9 12\n", self.output(build / "cpp_host"))
        return build
