"""Kernels to race: from a seed, or from a file."""

import re
from dataclasses import dataclass
from pathlib import Path
from random import Random

from . import nests, streams
from .draft import Draft

STYLES = (
    streams.elementwise, streams.elementwise, streams.stride, streams.recurrence,
    streams.reduction, streams.branch, streams.search, streams.table, streams.bits,
    streams.stencil, nests.channels, nests.records, nests.rows, nests.blocks, nests.matrices,
)


@dataclass(frozen=True)
class Kernel:
    path: Path
    # The style of a generated kernel, or the folder of another.
    style: str
    text: str
    seed: int | None = None
    # The labels of the choices that were made plain, and of those that still could be.
    plain: frozenset[str] = frozenset()
    fancy: tuple[str, ...] = ()

    @property
    def fp(self) -> str:
        line = re.search(r"^// fp: *(\w+)", self.text, re.M)
        return line[1] if line else "strict"

    @property
    def relaxed(self) -> bool:
        return self.fp == "relaxed"

    @property
    def trips(self) -> int:
        """How often the outermost loop runs, or 0 if the file does not say."""
        found = re.search(r"^// args:.*\btrips=(\d+)", self.text, re.M)
        return int(found[1]) if found else 0

    @property
    def aligned_text(self) -> str:
        """The source that every contender gets, whose kernel starts on a cache line."""
        start = rf"^(?=\w[^\n(=;]*\b{re.escape(self.path.stem)}\()"
        return re.sub(start, "__attribute__((aligned(64))) ", self.text, count=1, flags=re.M)

    def write(self) -> None:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.path.write_text(self.text)


def generate(seed: int, folder: Path, plain: frozenset[str] = frozenset()) -> Kernel:
    style = Random(seed).choice(STYLES)
    draft = Draft(seed, plain)
    style(draft)
    return Kernel(folder / f"{draft.name}.c", style.__name__, draft.text(style.__name__), seed,
                  plain, tuple(draft.fancy))


def read(paths: list[Path]) -> list[Kernel]:
    files = [file for path in paths for file in (sorted(path.rglob("*.c")) if path.is_dir()
                                                 else [path])]
    return [Kernel(file, file.resolve().parent.name, file.read_text()) for file in files]
