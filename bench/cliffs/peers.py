"""Builds kernels as scalar code, with Clang and with GCC, and keeps the libraries between runs."""

import hashlib
import os
import re
import subprocess
from pathlib import Path

from .kernels import Kernel
from .timer import Failure, Timer

ROOT = Path(__file__).resolve().parents[2]
NAMES = ("scalar", "Clang", "GCC")
CLANG = "clang-22"
BATCH = 40


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:24]


def _run(*command: str | Path) -> str:
    result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode:
        raise Failure(f"{command[0]} failed: {result.stderr.strip()[:600]}")
    return result.stdout


class Peers:
    """The cache has a library for each batch, and a link to it for each kernel in the batch."""

    def __init__(self, gcc: str, cpu: str, timer: Timer, cache: Path, scratch: Path) -> None:
        self.gcc, self.cpu, self.timer, self.cache, self.scratch = gcc, cpu, timer, cache, scratch
        self.versions = {name: _run(program, "--version").splitlines()[0]
                         for name, program in (("Clang", CLANG), ("GCC", gcc))}
        self.host = re.findall(r"^(?:model name|flags|Features).*",
                               Path("/proc/cpuinfo").read_text(), re.M)[:2]
        # Scalar code is the work of jit/ and LLVM, so it outlives changes to the vectorizers.
        jit = [file.read_bytes() for file in sorted((ROOT / "jit").rglob("*.?pp"))]
        self.makers = {**self.versions, "scalar": digest(jit, self.versions["Clang"])}
        cache.mkdir(parents=True, exist_ok=True)

    def _command(self, name: str, relaxed: bool) -> list[str]:
        if name == "scalar":
            return self.timer.command[1:]
        common = ["-O3", f"-march={self.cpu}", "-fno-math-errno", "-fPIC"]
        common += ["-ffast-math"] * relaxed
        if name == "Clang":
            return [CLANG, *common] + ["-fveclib=libmvec"] * relaxed
        # GCC would turn one of two equal kernels in a batch into a jump to the other.
        return [self.gcc, *common, "-fno-trapping-math", "-fno-ipa-icf"]

    def _path(self, name: str, kernel: Kernel) -> Path:
        command = self._command(name, kernel.relaxed)
        return self.cache / digest(self.makers[name], self.host, command, kernel.aligned_text)

    def _build(self, name: str, batch: list[Kernel]) -> None:
        source, obj = self.scratch / "batch.c", self.scratch / "batch.o"
        source.write_text("\n".join(kernel.aligned_text for kernel in batch))
        if name == "scalar":
            self.timer.ask("scalar", source, batch[0].fp, obj)
        else:
            _run(*self._command(name, batch[0].relaxed), "-c", source, "-o", obj)
        links = [self._path(name, kernel) for kernel in batch]
        library = self.cache / f"{digest(links, os.getpid())}.so"
        # Linking with -ffast-math would make the library flush subnormals for the whole process.
        _run("gcc", "-shared", "-Wl,-Bsymbolic", obj, "-o", library, "-lmvec", "-lm")
        for link in links:
            link.unlink(missing_ok=True)
            link.symlink_to(library.name)

    def prepare(self, kernels: list[Kernel]) -> None:
        """Builds generated kernels many at a time, which their unique names allow."""
        for name in NAMES:
            for relaxed in (False, True):
                missing = [kernel for kernel in kernels if kernel.seed is not None
                           and kernel.relaxed == relaxed and not self._path(name, kernel).exists()]
                for at in range(0, len(missing), BATCH):
                    try:
                        self._build(name, missing[at:at + BATCH])
                    except Failure:
                        continue  # `libraries` builds each alone, and so finds the one at fault.

    def libraries(self, kernel: Kernel) -> list[Path]:
        """In the order of `NAMES`."""
        for name in NAMES:
            if not self._path(name, kernel).exists():
                self._build(name, [kernel])
        return [self._path(name, kernel) for name in NAMES]
