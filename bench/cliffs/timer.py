"""Talks to `lanewise_timer`, whose source gives the requests."""

import signal
import subprocess
from pathlib import Path


class Failure(Exception):
    """A kernel did not build, crashed or gave a wrong result."""


class Timer:
    def __init__(self, program: Path, options: list[tuple[str, str]]) -> None:
        self.command = [str(program), *(word for option in options for word in option)]
        self.process: subprocess.Popen[str] | None = None

    def ask(self, *fields: object) -> list[list[str]]:
        """The lines of the answer, as fields. After a crash, the next request starts anew."""
        if self.process is None:
            self.process = subprocess.Popen(self.command, stdin=subprocess.PIPE,
                                            stdout=subprocess.PIPE, text=True)
        assert self.process.stdin and self.process.stdout
        print(*fields, sep="\t", file=self.process.stdin, flush=True)
        answer = []
        while line := self.process.stdout.readline():
            answer.append(line.rstrip("\n").split("\t"))
            if answer[-1][0] == "failed":
                raise Failure(" ".join(answer[-1][1:]))
            if answer[-1][0] == "done":
                return answer
        status = self.close()
        if status >= 0:
            raise OSError(f"{self.command[0]} ended with status {status}")
        raise Failure("hung" if status == -signal.SIGALRM else
                      f"crashed with {signal.Signals(-status).name}")

    def close(self) -> int:
        process, self.process = self.process, None
        if process is None:
            return 0
        process.communicate()
        return process.returncode
