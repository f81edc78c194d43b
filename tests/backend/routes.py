"""The ways out of Lanewise. Each takes a batch of kernels to code, which is run beside GCC's."""

import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from generator import Kernel

HERE = Path(__file__).resolve().parent
ROUTES = ["jit", "plugin", "ir"]
# What each level needs beyond the one before, in the words of /proc/cpuinfo.
LEVELS = {"x86-64": "sse2", "x86-64-v2": "sse4_2", "x86-64-v3": "avx2", "x86-64-v4": "avx512vl",
          "icelake-server": "avx512_vbmi2"}
HOST_FEATURES = Path("/proc/cpuinfo").read_text().split()


class Broken(Exception):
    """A program has failed or has not ended."""


class BadKernel(Exception):
    """GCC cannot compile or link the kernels."""


@dataclass(frozen=True)
class Route:
    name: str
    cpu: str
    skipped: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"--route {self.name} --cpu {self.cpu}"

    @property
    def is_emulated(self) -> bool:
        return LEVELS[self.cpu] not in HOST_FEATURES

    @property
    def is_loaded(self) -> bool:
        """The JIT refuses a named CPU if the host lacks any of its features, used or not."""
        return self.name == "jit" and self.cpu.startswith("x86-64") and not self.is_emulated


def source_of(kernels: list[Kernel]) -> str:
    return "\n".join(['#include "driver.h"', *(kernel.text() for kernel in kernels)])


class Batch:
    def __init__(self, build: Path, route: Route, folder: Path, size: int) -> None:
        self.build = build
        self.route = route
        self.folder = folder
        # CPU time does not depend on what else the machine runs.
        self.limit = ["prlimit", "--core=0", f"--cpu={4 + size // 5}"]
        self.options = [("cpu", route.cpu), ("include", str(HERE)), ("cache", "off"),
                        *(("skip-workaround", name) for name in route.skipped)]

    def run(self, *words: str | Path, given: str = "") -> str:
        done = subprocess.run([*self.limit, *words], cwd=self.folder, input=given, text=True,
                              capture_output=True, errors="replace")
        if done.returncode:
            errors = [line for line in done.stderr.splitlines() if "warning" not in line]
            kind = BadKernel if words[0] == "gcc" else Broken
            headline = f"{Path(words[0]).name} ends with {done.returncode}"
            raise kind("\n".join([headline, *errors[:9]]))
        return done.stdout

    def emit(self, form: str, file: str) -> None:
        self.run(self.build / "lanewise", "compile", "kernels.c", f"--emit={form}", "-o", file,
                 *(f"--{name}={value}" for name, value in self.options))

    def compile(self) -> None:
        if self.route.name == "plugin":
            self.run("clang-22", "-O2", "-w", "-fno-math-errno", f"-march={self.route.cpu}",
                     f"-fpass-plugin={self.build}/LanewisePlugin.so", "-fno-slp-vectorize",
                     f"-I{HERE}", "-c", "kernels.c", "-o", "subject.o")
        elif self.route.name == "ir":
            self.emit("ir", "subject.ll")
            self.run("llc-22", "-relocation-model=pic", "-filetype=obj", "subject.ll")
        else:
            # The JIT loads no code that the host cannot run. Its object is the same code.
            self.emit("obj", "subject.o")

    def differences(self) -> str:
        parts = self.build / "tests/backend"
        link: list[str | Path] = ["gcc", "-fuse-ld=gold", "-no-pie", "-s", "reference.o",
                                  parts / "libdriver.a"]
        if self.route.is_loaded:
            self.run(*link, "-ucompiled", parts / "libdriver_jit.a", self.build / "liblanewise.so",
                     f"-Wl,-rpath,{self.build}", "-lm")
            options = [*self.options, ("include", str(self.folder))]
            return self.run("./a.out", given="\n".join(map(" ".join, options)))
        self.compile()
        self.run(*link, "subject.o", "-static", "-lm")
        if self.route.is_emulated:
            return self.run("python3", "-B", HERE.parent / "emulator/run.py", self.build, "a.out")
        return self.run("./a.out")


def is_doubtful(build: Path, route: Route, kernel: Kernel) -> bool:
    """Whether the kernel's failure may be the emulator's."""
    if not route.is_emulated:
        return False
    with tempfile.TemporaryDirectory(prefix="lanewise-backend-") as folder:
        batch = Batch(build, route, Path(folder), 1)
        Path(folder, "kernels.c").write_text(source_of([kernel]))
        try:
            batch.compile()
            batch.run("python3", "-B", HERE.parent / "emulator/doubts.py", "subject.o")
            return True
        except Broken:
            return False


def failures_of(build: Path, route: Route, kernels: list[Kernel]) -> dict[str, str]:
    """What is wrong, by the kernel's name. A batch that crashes or hangs is tried in halves."""
    folder = Path(tempfile.mkdtemp(prefix="lanewise-backend-"))
    batch = Batch(build, route, folder, len(kernels))
    try:
        (folder / "kernels.c").write_text(source_of(kernels))
        batch.run("gcc", "-O0", "-w", f"-I{HERE}", "-c", "kernels.c", "-o", "reference.o")
        return dict(line.split(" ", 1) for line in batch.differences().splitlines())
    except Broken as error:
        if len(kernels) == 1:
            return {kernels[0].name: str(error)}
        half = len(kernels) // 2
        found = failures_of(build, route, kernels[:half])
        found |= failures_of(build, route, kernels[half:])
        return found or {kernels[0].name: f"only with the {len(kernels) - 1} after it, {error}"}
    finally:
        shutil.rmtree(folder)
