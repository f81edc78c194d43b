"""Checks and times kernels, and times the slow ones again."""

from dataclasses import dataclass, replace
from pathlib import Path

from .kernels import Kernel
from .peers import NAMES, Peers, digest
from .timer import Failure, Timer

# Speeds of Lanewise, over the best peer or scalar code, under which a kernel counts against it.
SLOW = 0.85
CLIFF = 0.5
UNDER_SCALAR = 0.9
ROUNDS = 12
FURTHER_ROUNDS = (30, 30)


@dataclass(frozen=True)
class Loop:
    scalar_cycles: float
    cycles: float
    verdict: str


@dataclass(frozen=True)
class Result:
    kernel: Kernel
    loops: list[Loop]
    # Of a cycle, and of a call by each peer and by Lanewise.
    nanoseconds: dict[str, float]
    drifts: bool

    def over(self, peer: str) -> float:
        return self.nanoseconds[peer] / self.nanoseconds["Lanewise"]

    @property
    def over_best(self) -> float:
        return min(map(self.over, NAMES))

    @property
    def is_cliff(self) -> bool:
        return self.over_best < CLIFF or self.over("scalar") < UNDER_SCALAR

    @property
    def is_outlier(self) -> bool:
        return self.over_best < SLOW or self.is_cliff


class Track:
    def __init__(self, peers: Peers, timer: Timer, scratch: Path) -> None:
        self.peers, self.timer, self.scratch = peers, timer, scratch
        self.failures: dict[Kernel, str] = {}

    def _time(self, kernel: Kernel, rounds: int) -> Result | None:
        copy = self.scratch / digest(kernel.text) / kernel.path.name
        copy.parent.mkdir(exist_ok=True)
        copy.write_text(kernel.aligned_text)
        try:
            answer = self.timer.ask("race", copy, rounds, *self.peers.libraries(kernel))
        except Failure as failure:
            if kernel.seed is not None:
                kernel.write()
            self.failures[kernel] = str(failure)
            return None
        loops = [Loop(float(line[1]), float(line[2]), line[3]) for line in answer
                 if line[0] == "loop"]
        times = dict(zip(("cycle", *NAMES, "Lanewise"), map(float, answer[-1][1:])))
        return Result(kernel, loops, times, ["drift"] in answer)

    def race(self, kernels: list[Kernel]) -> list[Result]:
        """Leaves out the kernels that it adds to `failures`."""
        self.peers.prepare(kernels)
        results = [result for kernel in kernels if (result := self._time(kernel, ROUNDS))]
        # Each pass comes later than the last, when whatever disturbed that one may be over.
        for rounds in FURTHER_ROUNDS:
            for at, old in enumerate(results):
                if old.is_outlier and (new := self._time(old.kernel, rounds)):
                    results[at] = replace(old, nanoseconds={
                        name: min(time, new.nanoseconds[name])
                        for name, time in old.nanoseconds.items()})
        return results
